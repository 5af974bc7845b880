package io.fatbin.cuda.toolchain.compiler;

/** A CUDA compiler: clang or nvcc. */
public interface Compiler {
  /** Its name and version: {@code clang 22.1.8}. */
  String title();

  /** A text that changes whenever it may behave differently. */
  String identity();

  /** Whether flags that were written for nvcc reach it as they are. */
  default boolean takesNvccFlags() {
    return false;
  }
}
