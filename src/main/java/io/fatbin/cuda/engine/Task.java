package io.fatbin.cuda.engine;

/** A job that writes its outputs itself, and so can be up to date or cached. */
public sealed interface Task extends Job permits Command, Step {
  /** A digest of all that decides the outputs, apart from the content of the input files. */
  String recipe();
}
