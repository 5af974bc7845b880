package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.driver.compile.OutputPaths;
import io.fatbin.cuda.driver.link.BuiltLibrary;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.Graph;
import io.fatbin.cuda.engine.Job;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The fewest jobs that show whether a compiler meets an obstacle. They write into a folder apart.
 */
public final class ReproducerPlan {
  private final ClangFailure cause;
  private final Path folder;
  private final Map<String, BuiltLibrary> libraries;
  private final OutputPlan driver;

  /**
   * Plans a trial.
   *
   * @param libraries those of the build that the output links, which are taken as they are
   */
  public ReproducerPlan(
      CompileContext context,
      Output output,
      Map<String, BuiltLibrary> libraries,
      ClangFailure cause,
      Path folder) {
    this.cause = cause;
    this.folder = folder;
    this.libraries = libraries;
    Request request = cause.isOfHost() ? output.request().hostOnly() : output.request();
    driver =
        new OutputPlan(
            context,
            new Output(request, output.toolchain()),
            new OutputPaths(folder),
            source -> cause.involves(source, context.project().directory()));
  }

  /**
   * An output's sources.
   *
   * @throws BuildException if its compiler refuses its settings
   */
  public static List<Source> sources(CompileContext context, Output output) {
    OutputPlan driver = new OutputPlan(context, output, OutputPaths.forTests(context.project()));
    driver.compileFingerprint();
    driver.linkFingerprint();
    return driver.sources();
  }

  /** Equal only for plans that fill a graph alike. */
  public String fingerprint() {
    return driver.compileFingerprint()
        + driver.linkFingerprint()
        + new Digest().add(cause.text()).addAll(libraries.keySet()).finish();
  }

  /** Adds the jobs, and returns the files that are wanted of them. */
  public List<Path> fill(Graph graph) {
    if (driver.sources().isEmpty()) {
      return List.of();
    }
    OutputPlan.Compiled compiled = driver.addCompileJobs(graph);
    if (cause.isOfLink()) {
      driver.addLink(graph, compiled, libraries, folder.resolve("linked"));
      return List.of(folder.resolve("linked"));
    }
    return graph.jobs().stream()
        .filter(job -> job.label().toString().equals(cause.job().toString()))
        .findFirst()
        .map(Job::outputs)
        .orElseGet(() -> compiled.of(Stage.COMPILE));
  }
}
