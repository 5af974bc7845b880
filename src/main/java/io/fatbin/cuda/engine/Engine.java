package io.fatbin.cuda.engine;

import io.fatbin.cuda.model.Reporter;
import io.fatbin.cuda.model.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Brings files up to date in one module's folder. One engine serves all goals of one build. */
public final class Engine {
  /** Fills a graph, and returns the files that are wanted of it. */
  @FunctionalInterface
  public interface Plan {
    Collection<Path> fill(Graph graph) throws IOException;
  }

  private final Workspace workspace;
  private final Path stateFile;
  private final Trace trace = new Trace();
  private BuildState state = new BuildState();
  private Stamp stateStamp = Stamp.NO_FILE;

  public Engine(Workspace workspace) {
    this.workspace = workspace;
    this.stateFile = workspace.stateDirectory().resolve("jobs");
  }

  /**
   * Runs a plan. A job's failure is in the summary, not thrown.
   *
   * @param name the same for the plans that replace one another from build to build
   * @param fingerprint equal only for plans that fill the graph alike
   */
  public Summary run(
      String name, String fingerprint, Plan plan, Settings settings, Reporter reporter)
      throws IOException {
    return run(name, fingerprint, plan, settings, reporter, failure -> false);
  }

  /**
   * Runs a plan that may be expected to fail.
   *
   * @param lasting whether a failure would recur, and so holds until a file changes
   */
  public Summary run(
      String name,
      String fingerprint,
      Plan plan,
      Settings settings,
      Reporter reporter,
      Predicate<Summary.Message> lasting)
      throws IOException {
    Path receipt = workspace.stateDirectory().resolve(new Digest().add(name).finish());
    String proven = workspace.version() + fingerprint;
    try (FolderLock lock = FolderLock.acquire(workspace.stateDirectory())) {
      Optional<Summary> settled = Receipt.check(receipt, proven, workspace.directory());
      if (settled.isPresent()) {
        return settled.get();
      }
      long started = System.currentTimeMillis();
      Graph graph = new Graph();
      Collection<Path> wanted = plan.fill(graph);
      loadState(graph);
      FileFacts files = new FileFacts(workspace.directory(), state.facts());
      // The marker outlasts a build that is killed.
      Path running = workspace.stateDirectory().resolve("running");
      if (Files.exists(running)) {
        Orphans.stop(workspace.stateDirectory());
      }
      Files.write(running, new byte[0]);
      try (RemoteCache remote =
              workspace
                  .remote()
                  .map(server -> new RemoteCache(server, workspace, files, reporter))
                  .orElse(null);
          Workers workers = new Workers(settings.jobs(), workspace.slots(), trace)) {
        Scheduler scheduler =
            new Scheduler(graph, workspace, settings, reporter, state, files, workers, remote);
        Summary summary = scheduler.run(wanted);
        Files.deleteIfExists(running);
        sweep(graph);
        if (summary.run() > 0) {
          trace.write(workspace.stateDirectory().resolveSibling("trace.json"));
        }
        Optional<Map<Path, Stamp>> proof = files.proof();
        if (summary.failures().stream().allMatch(lasting)
            && scheduler.repeatable()
            && proof.isPresent()) {
          List<Absences> absences = Absences.takeFrom(proof.get(), workspace.directory(), started);
          Receipt.write(receipt, proven, absences, proof.get(), summary);
        }
        return summary;
      } finally {
        saveState(files);
        trimCache(reporter);
      }
    }
  }

  /** Reads the state, unless this engine was the last to write it. */
  private void loadState(Graph graph) throws IOException {
    Stamp stamp = Stamp.of(stateFile);
    if (!stamp.sameAs(stateStamp)) {
      state = BuildState.load(stateFile);
      stateStamp = stamp;
      if (stamp.isFile() && state.outcomes().isEmpty()) {
        sweepUnrecorded(graph);
      }
    }
  }

  /** With a state that cannot be read, only the folders tell what earlier builds made. */
  private void sweepUnrecorded(Graph graph) throws IOException {
    Path directory = workspace.directory();
    List<Path> found;
    try (Stream<Path> all = Files.walk(workspace.stateDirectory().resolveSibling(""))) {
      found = all.filter(Files::isRegularFile).toList();
    }
    for (Path file : found) {
      if (!file.startsWith(workspace.stateDirectory())
          && (graph.isObsolete(directory.relativize(file)) || graph.isObsolete(file))) {
        WholeFile.deleteWithin(directory, file);
      }
    }
  }

  private void saveState(FileFacts files) throws IOException {
    if (state.changed() || files.learned()) {
      state.save(stateFile, workspace.cache()::isBlob);
      stateStamp = Stamp.of(stateFile);
    }
  }

  private void trimCache(Reporter reporter) {
    try {
      workspace.cache().trim();
    } catch (IOException e) {
      reporter.warnOnce("The cache could not be kept within cacheSize: " + e);
    }
  }

  /** Deletes what earlier builds made and this one has no job for, and the folders left empty. */
  private void sweep(Graph graph) throws IOException {
    for (Outcome outcome : List.copyOf(state.outcomes())) {
      if (graph.isObsolete(outcome.products().get(0).path())) {
        state.remove(outcome);
        for (Outcome.Product product : outcome.products()) {
          if (graph.isObsolete(product.path())) {
            WholeFile.deleteWithin(
                workspace.directory(), workspace.directory().resolve(product.path()));
          }
        }
      }
    }
  }
}
