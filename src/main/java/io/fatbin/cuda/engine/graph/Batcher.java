package io.fatbin.cuda.engine.graph;

import java.util.List;

/**
 * Has one run of a program do the work of several commands, which saves its start. Each of them
 * reads nothing but its own texts, and writes one text. Called from the workers.
 */
public interface Batcher {
  /** A command that prints the outputs of these. */
  Command combine(List<Command> commands);

  /** Splits what that has printed into those outputs, in order. */
  List<String> split(String printed);
}
