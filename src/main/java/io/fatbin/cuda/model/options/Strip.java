package io.fatbin.cuda.model.options;

/** What is taken out of a linked binary, and kept in a file of its own. */
public enum Strip {
  NONE,
  DEBUG,
  ALL
}
