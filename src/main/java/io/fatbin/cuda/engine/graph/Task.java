package io.fatbin.cuda.engine.graph;

import java.util.function.UnaryOperator;

/** A job that writes its outputs itself, and so can be up to date or cached. */
public sealed interface Task extends Job permits Command, JavaTask {
  /** A digest of all that decides the outputs, apart from the content of the input files. */
  default String commandDigest() {
    return commandDigest(text -> text);
  }

  /** The command digest, with the texts that may hold paths respelled. */
  String commandDigest(UnaryOperator<String> spelling);
}
