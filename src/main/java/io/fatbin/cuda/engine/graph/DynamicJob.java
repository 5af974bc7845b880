package io.fatbin.cuda.engine.graph;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * A job that is replaced by other jobs once its inputs exist. Those must make its outputs.
 *
 * @param forecast the jobs that it will probably become, for printing before anything is built
 */
public record DynamicJob(
    Label label,
    List<Path> inputs,
    List<Path> outputs,
    Planner planner,
    Supplier<List<Job>> forecast)
    implements Job {
  /** Adds the replacing jobs. */
  @FunctionalInterface
  public interface Planner {
    void expand(Graph graph, Observer files) throws IOException;
  }

  /** Tells the engine of the files that a plan depends on, so that a change to one is noticed. */
  @FunctionalInterface
  public interface Observer {
    /** Whether the path is a regular file now. */
    boolean exists(Path file);
  }
}
