package io.fatbin.cuda.toolchain;

/** What turns a CUDA source into device and host code. */
public sealed interface Compiler permits ClangCompiler, Nvcc {
  /** Its name and version: {@code clang 22.1.8}. */
  String title();

  /** A text that changes whenever it may behave differently. */
  String identity();
}
