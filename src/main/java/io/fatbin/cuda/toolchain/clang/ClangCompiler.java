package io.fatbin.cuda.toolchain.clang;

import io.fatbin.cuda.toolchain.compiler.Compiler;

/** Clang as a build's CUDA compiler, with the shim through which it finds the toolkit. */
public record ClangCompiler(Clang clang, ToolkitShim shim) implements Compiler {
  @Override
  public String title() {
    return "clang " + clang.version();
  }

  @Override
  public String identity() {
    return clang.tool().identity() + clang.tool().environment() + shim.flags();
  }

  @Override
  public String toString() {
    return clang.toString();
  }
}
