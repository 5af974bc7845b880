package io.fatbin.cuda.model.options;

/** How far the pipeline goes. */
public enum Emit {
  BINARY,
  ASSEMBLY
}
