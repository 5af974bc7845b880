package io.fatbin.cuda.engine;

import io.fatbin.cuda.engine.exec.Trace;
import io.fatbin.cuda.engine.exec.Workers;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.engine.remote.RemoteCache;
import io.fatbin.cuda.engine.remote.RemoteCacheClient;
import io.fatbin.cuda.engine.state.BuildState;
import io.fatbin.cuda.engine.state.JobResult;
import io.fatbin.cuda.engine.state.MissingFiles;
import io.fatbin.cuda.engine.state.NoOpManifest;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.FileHashCache;
import io.fatbin.cuda.fs.FileStamp;
import io.fatbin.cuda.fs.FolderLock;
import io.fatbin.cuda.process.OrphanProcesses;
import io.fatbin.cuda.support.Reporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs incremental builds of job graphs in one module's folder, for all goals of a build. */
public final class Engine {
  /** Fills a graph, and returns the files that are wanted of it. */
  @FunctionalInterface
  public interface Plan {
    Collection<Path> fill(Graph graph) throws IOException;
  }

  private final Workspace workspace;
  private final Path stateFile;
  private Trace trace = new Trace();
  private String tracedRound = "";
  private BuildState state = new BuildState();
  private String stateStamp = "";
  private @Nullable EarlierRun last;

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
  public RunSummary run(String name, String fingerprint, Plan plan, Round round)
      throws IOException {
    return run(name, fingerprint, plan, round, failure -> false);
  }

  /**
   * Runs a plan that may be expected to fail.
   *
   * @param lasting whether a failure would recur, and so holds until a file changes
   */
  public RunSummary run(
      String name,
      String fingerprint,
      Plan plan,
      Round round,
      Predicate<RunSummary.Message> lasting)
      throws IOException {
    Path manifest = workspace.stateDirectory().resolve(new Digest().add(name).finish());
    String planKey = workspace.version() + fingerprint;
    try (FolderLock lock = FolderLock.acquire(workspace.stateDirectory())) {
      // A watch must learn of every input, so it takes the long way.
      InputWatch watch = round.watch();
      Optional<RunSummary> noOp =
          watch != null
              ? Optional.empty()
              : NoOpManifest.check(manifest, planKey, workspace.directory());
      if (noOp.isPresent()) {
        return noOp.get();
      }
      long started = System.currentTimeMillis();
      if (!tracedRound.equals(round.id())) {
        trace = new Trace();
        tracedRound = round.id();
      }
      Optional<EarlierRun> offered = takeLastRun(round);
      Graph graph = new Graph(key -> offered.flatMap(run -> run.subgraph(key)));
      Collection<Path> wanted = plan.fill(graph);
      loadState(graph);
      Optional<EarlierRun> earlier = offered.filter(EarlierRun::isTakenUp);
      FileHashCache files = earlier.map(EarlierRun::files).orElseGet(() -> newFiles(watch));

      // The marker outlasts a build that is killed.
      Path running = workspace.stateDirectory().resolve("running");
      if (Files.exists(running)) {
        OrphanProcesses.stop(workspace.stateDirectory());
      }
      Files.write(running, new byte[0]);
      workspace.executor().startRun();
      try (RemoteCache remote = openRemote(files, round.reporter());
          Workers workers =
              new Workers(round.jobs(), workspace.slots(), workspace.executor(), trace)) {
        Scheduler scheduler = new Scheduler(graph, workspace, round, state, files, workers, remote);
        RunSummary summary =
            scheduler.run(wanted, earlier.map(EarlierRun::finished).orElse(Set.of()));
        Files.deleteIfExists(running);
        sweep(graph);
        if (summary.run() > 0) {
          trace.write(workspace.stateDirectory().resolveSibling("trace.json"));
        }
        if (summary.failures().isEmpty()) {
          last = new EarlierRun(round.id(), graph, files, scheduler.finishedJobs());
        }
        Optional<Map<Path, FileStamp>> proof = watch != null ? Optional.empty() : files.proof();
        boolean failuresLast = summary.failures().stream().allMatch(lasting);
        if (failuresLast && scheduler.repeatable() && proof.isPresent()) {
          List<MissingFiles> missing =
              MissingFiles.takeFrom(proof.get(), workspace.directory(), started);
          NoOpManifest.write(manifest, planKey, missing, sourcesFirst(proof.get(), graph), summary);
        }
        return summary;
      } finally {
        saveState(files);
        trimCache(round.reporter());
      }
    }
  }

  /** Those are what people edit, and a check ends at the first file that has changed. */
  private static Map<Path, FileStamp> sourcesFirst(Map<Path, FileStamp> stamps, Graph graph) {
    Map<Path, FileStamp> ordered = new LinkedHashMap<>();
    stamps.forEach((file, stamp) -> {
      if (graph.producer(file) == null) {
        ordered.put(file, stamp);
      }
    });
    ordered.putAll(stamps);
    return ordered;
  }

  /** The last run, if it was of this round and nobody else has built here since. */
  private Optional<EarlierRun> takeLastRun(Round round) {
    Optional<EarlierRun> run = Optional.ofNullable(last);
    last = null;
    return run.filter(each -> each.isOf(round) && BuildState.stamp(stateFile).equals(stateStamp));
  }

  private FileHashCache newFiles(@Nullable InputWatch watch) {
    return new FileHashCache(
        workspace.directory(), state.hashes(), watch != null ? watch::seen : (_, _) -> {});
  }

  private @Nullable RemoteCache openRemote(FileHashCache files, Reporter reporter) {
    RemoteCacheClient server = workspace.remote().orElse(null);
    if (server == null) {
      return null;
    }
    return new RemoteCache(
        server,
        workspace.cache(),
        workspace.version(),
        workspace.stateDirectory(),
        files,
        reporter);
  }

  /** Reads the state, unless this engine was the last to write it. */
  private void loadState(Graph graph) throws IOException {
    String stamp = BuildState.stamp(stateFile);
    if (!stamp.equals(stateStamp)) {
      state = BuildState.load(stateFile);
      stateStamp = stamp;
      if (Files.exists(stateFile) && state.results().isEmpty()) {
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
        AtomicFiles.deleteWithin(directory, file);
      }
    }
  }

  private void saveState(FileHashCache files) throws IOException {
    if (state.changed() || files.learned()) {
      state.save(stateFile, workspace.cache()::isBlob);
      stateStamp = BuildState.stamp(stateFile);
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
    for (JobResult result : List.copyOf(state.results())) {
      if (graph.isObsolete(result.outputs().getFirst().path())) {
        state.remove(result);
        for (JobResult.OutputFile output : result.outputs()) {
          if (graph.isObsolete(output.path())) {
            AtomicFiles.deleteWithin(
                workspace.directory(), workspace.directory().resolve(output.path()));
          }
        }
      }
    }
  }
}
