package io.fatbin.cuda.model.options;

/** The {@code compiler} parameter. */
public enum CompilerChoice {
  AUTO,
  CLANG,
  NVCC
}
