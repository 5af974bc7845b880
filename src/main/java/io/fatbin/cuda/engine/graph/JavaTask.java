package io.fatbin.cuda.engine.graph;

import io.fatbin.cuda.fs.Digest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A job that runs Java code in Maven's process, and starts no program.
 *
 * @param settings everything but the input files that the body's result depends on
 */
public record JavaTask(
    Label label, String settings, List<Path> inputs, List<Path> outputs, Body body)
    implements Task {
  /** The work itself. It fails by throwing a {@code BuildException}. */
  @FunctionalInterface
  public interface Body {
    /**
     * Writes the outputs.
     *
     * @param outputs absolute, temporary names for the task's outputs, in their order
     * @return warnings, or an empty string
     */
    String run(List<Path> outputs) throws IOException;
  }

  @Override
  public String commandDigest(UnaryOperator<String> spelling) {
    return new Digest().add(label.verb()).add(spelling.apply(settings)).addAll(outputs).finish();
  }
}
