package io.fatbin.cuda.model.options;

/** What {@code embed} can put among a module's classes. */
public enum Embedded {
  LIBRARY,
  FATBIN,
  PTX,
  CUBIN
}
