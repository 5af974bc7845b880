package io.fatbin.cuda.model;

/** The {@code compiler} parameter. */
public enum CompilerChoice {
  AUTO,
  CLANG,
  NVCC
}
