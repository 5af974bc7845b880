package io.fatbin.cuda.model;

/** How far the pipeline goes. */
public enum Emit {
  BINARY,
  ASSEMBLY
}
