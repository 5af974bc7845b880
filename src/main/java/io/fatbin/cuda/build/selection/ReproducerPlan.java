package io.fatbin.cuda.build.selection;

import io.fatbin.cuda.driver.Backends;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.OutputPlan;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.driver.compile.OutputPaths;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Job;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Plans the fewest jobs that reproduce clang's failure with a compiler, in their own folder. */
public final class ReproducerPlan {
  private final ClangFailure cause;
  private final Path folder;
  private final Map<String, BuiltLibrary> libraries;
  private final OutputPlan plan;

  /** The libraries are those of the build that the output links. They are not built again. */
  public ReproducerPlan(
      Backends backends,
      Output output,
      Map<String, BuiltLibrary> libraries,
      ClangFailure cause,
      Path folder) {
    this.cause = cause;
    this.folder = folder;
    this.libraries = libraries;
    Request request = cause.isOfHost() ? output.request().hostOnly() : output.request();
    plan =
        new OutputPlan(
            backends,
            new Output(request, output.toolchain()),
            new OutputPaths(folder),
            source -> cause.involves(source, backends.context().project().directory()));
  }

  /**
   * An output's sources.
   *
   * @throws BuildException if its compiler refuses its settings
   */
  public static List<Source> sources(Backends backends, Output output) {
    OutputPlan plan =
        new OutputPlan(backends, output, OutputPaths.forTests(backends.context().project()));
    plan.compileFingerprint();
    plan.linkFingerprint();
    return plan.sources();
  }

  /** Equal only for plans that fill a graph alike. */
  public String fingerprint() {
    return plan.compileFingerprint()
        + plan.linkFingerprint()
        + new Digest().add(cause.text()).addAll(libraries.keySet()).finish();
  }

  /** Adds the jobs, and returns the files that are wanted of them. */
  public List<Path> fill(Graph graph) {
    if (plan.sources().isEmpty()) {
      return List.of();
    }
    if (cause.isOfLink()) {
      plan.addLink(graph, plan.addCompileJobs(graph), libraries, folder.resolve("linked"));
      return List.of(folder.resolve("linked"));
    }
    // A compile is expected to fail here, and one that fails on its fast path runs twice.
    Graph fast = new Graph();
    OutputPlan.Compiled compiled = plan.addCompileJobs(fast);
    fast.jobs()
        .forEach(
            job -> graph.add(job instanceof Command command ? command.withFastPath(null) : job));
    return graph.jobs().stream()
        .filter(job -> job.label().toString().equals(cause.job().toString()))
        .findFirst()
        .map(Job::outputs)
        .orElseGet(() -> compiled.of(Stage.COMPILE));
  }
}
