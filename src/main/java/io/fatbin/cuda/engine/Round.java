package io.fatbin.cuda.engine;

import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.support.Reporter;
import org.jspecify.annotations.Nullable;

/**
 * One round of building, such as one run of Maven, and how it is to run.
 *
 * @param id the same for all goals of the round, and for no other round
 */
public record Round(
    String id,
    int jobs,
    boolean verbose,
    boolean explain,
    Reporter reporter,
    @Nullable InputWatch watch) {
  /** Says why a job runs, if that was asked for. */
  void explain(Label label, String reason) {
    if (explain) {
      reporter.info(label + ": " + reason);
    }
  }
}
