package io.fatbin.cuda.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether a task has to run, and remembers the result when it has. */
final class Memo {
  /**
   * A task with the state of its declared inputs: the one description from which both its cache key
   * and the reason to run it follow.
   */
  record ActionKey(Task task, String commandDigest, Snapshot declared) {
    String key() {
      return new Digest().add(commandDigest).add(declared.id()).finish();
    }
  }

  private final Workspace workspace;
  private final LocalCache cache;
  private final BuildState state;
  private final FileHashCache files;
  private final Map<String, Optional<String>> differences = new HashMap<>();
  private final Map<String, Optional<Snapshot>> unshadowed = new HashMap<>();

  Memo(Workspace workspace, BuildState state, FileHashCache files) {
    this.workspace = workspace;
    this.cache = workspace.cache();
    this.state = state;
    this.files = files;
  }

  ActionKey describe(Task task) {
    return new ActionKey(
        task,
        workspace.version() + task.commandDigest(),
        Snapshot.ofContents(task.inputs(), files));
  }

  /** Why the task's outputs are not up to date; empty if they are. */
  Optional<String> staleness(ActionKey action) {
    JobResult last = state.result(action.task());
    if (last == null) {
      return Optional.of("it has not been built here");
    }
    if (!last.commandDigest().equals(action.commandDigest())) {
      return Optional.of("its command or its tool changed");
    }
    if (!last.round().isEmpty() && !last.round().equals(workspace.round())) {
      return Optional.of(
          "its last result cannot be repeated: it depends on the time or on a file that is not"
              + " tracked, or an input was being edited");
    }
    String declared = last.snapshots().get(0);
    if (!declared.equals(action.declared().id())) {
      return difference(declared).or(() -> Optional.of("its list of inputs changed"));
    }
    Optional<String> discovered = discoveredDifference(last);
    if (discovered.isPresent()) {
      return discovered;
    }
    for (JobResult.OutputFile output : last.outputs()) {
      if (!files.digest(output.path()).equals(output.digest())) {
        return Optional.of(output.path() + " is missing or was altered");
      }
    }
    return Optional.empty();
  }

  /** What the task found when it last ran here, if that was with the same recipe. */
  List<Snapshot> lastDiscovered(ActionKey action) {
    JobResult last = state.result(action.task());
    if (last == null
        || !last.commandDigest().equals(action.commandDigest())
        || !last.round().isEmpty()) {
      return List.of();
    }
    List<Snapshot> snapshots = new ArrayList<>();
    for (String id : discovered(last)) {
      Snapshot snapshot = state.snapshot(id);
      if (snapshot == null) {
        return List.of();
      }
      snapshots.add(snapshot);
    }
    return snapshots;
  }

  /** Deletes what the task wrote last time, and no job writes now. */
  void deleteFormerOutputs(Task task, Graph graph) throws IOException {
    JobResult last = state.result(task);
    for (JobResult.OutputFile output :
        last == null ? List.<JobResult.OutputFile>of() : last.outputs()) {
      if (graph.producer(output.path()) == null) {
        Files.deleteIfExists(workspace.directory().resolve(output.path()));
      }
    }
  }

  /** Copies the task's outputs from the cache, if it has them. */
  Optional<JobResult> restore(ActionKey action) throws IOException {
    if (cache.keepsResults()) {
      for (JobResult result : cache.results(action.key())) {
        if (discoveredDifference(result).isEmpty() && copyOut(result, action.task().outputs())) {
          state.intern(action.declared());
          state.put(result);
          return Optional.of(result);
        }
      }
    }
    return Optional.empty();
  }

  /** Finds a helper's output in the cache. */
  Optional<HelperOutput> findHelperOutput(ActionKey action) {
    for (JobResult result : cache.results(action.key())) {
      if (discoveredDifference(result).isEmpty()) {
        String digest = result.outputs().get(0).digest();
        LocalCache.touchLarge(cache.blob(digest));
        if (files.digest(cache.blob(digest)).equals(digest)) {
          return Optional.of(
              new HelperOutput(
                  action.key(),
                  cache.blob(digest),
                  result.log(),
                  discovered(result).stream()
                      .map(id -> requireNonNull(state.snapshot(id)))
                      .toList()));
        }
      }
    }
    return Optional.empty();
  }

  /** Proof that a shortcut's aid has no rival; empty if it has one. */
  Optional<Snapshot> unshadowed(FastPath.Shortened take) {
    Digest key = new Digest().add(workspace.version()).add(take.shadowing().name());
    if (take.helperOutput() != null) {
      take.helperOutput().sources().forEach(source -> key.add(source.id()));
    }
    return unshadowed.computeIfAbsent(key.finish(), name -> findUnshadowed(name, take.shadowing()));
  }

  private Optional<Snapshot> findUnshadowed(String key, FastPath.ShadowingPaths shadowing) {
    for (JobResult result : cache.results(key)) {
      if (discoveredDifference(result).isEmpty()) {
        return Optional.ofNullable(state.snapshot(discovered(result).get(0)));
      }
    }
    Optional<Snapshot> proof = Snapshot.ofNoFile(shadowing.paths().get(), files);
    proof.ifPresent(
        found ->
            cache.put(
                key,
                new JobResult("", List.of("", found.id()), List.of(), "", 0, ""),
                List.of(found)));
    return proof;
  }

  /** Records a run whose outputs are in place. Called from the workers. */
  JobResult record(ActionKey action, TaskRunner.Execution execution) throws IOException {
    JobResult result = result(action, execution);
    state.intern(action.declared());
    state.put(result);
    boolean store = cache.keepsResults() && execution.repeatable();
    for (JobResult.OutputFile output : result.outputs()) {
      files.produced(output.path(), output.digest());
      store =
          store
              && cache.putBlob(
                  workspace.directory().resolve(output.path()), output.digest(), false);
    }
    if (store) {
      cache.put(action.key(), result, execution.discovered());
    }
    return result;
  }

  /** Moves a helper's output into the cache, if it is fit for use. Called from the workers. */
  Optional<HelperOutput> recordHelperOutput(ActionKey action, TaskRunner.Execution execution)
      throws IOException {
    JobResult result = result(action, execution);
    JobResult.OutputFile output = result.outputs().get(0);
    Path made = workspace.directory().resolve(output.path());
    if (!execution.repeatable() || !cache.putBlob(made, output.digest(), true)) {

      Files.deleteIfExists(made);
      return Optional.empty();
    }
    files.produced(cache.blob(output.digest()), output.digest());
    cache.put(action.key(), result, execution.discovered());
    return Optional.of(
        new HelperOutput(
            action.key(), cache.blob(output.digest()), execution.log(), execution.discovered()));
  }

  private JobResult result(ActionKey action, TaskRunner.Execution execution) throws IOException {
    List<String> snapshots = new ArrayList<>(List.of(action.declared().id()));
    for (Snapshot snapshot : execution.discovered()) {
      snapshots.add(state.intern(snapshot).id());
    }
    List<JobResult.OutputFile> outputs = new ArrayList<>();
    for (Path output : action.task().outputs()) {
      Path file = workspace.directory().resolve(output);
      outputs.add(new JobResult.OutputFile(output, Digest.of(file), Files.isExecutable(file)));
    }
    return new JobResult(
        action.commandDigest(),
        snapshots,
        outputs,
        execution.log(),
        execution.millis(),
        execution.repeatable() ? "" : workspace.round());
  }

  private boolean copyOut(JobResult result, List<Path> outputs) throws IOException {
    for (int i = 0; i < outputs.size(); i++) {
      JobResult.OutputFile stored = result.outputs().get(i);
      Path blob = cache.blob(stored.digest());
      Path output = workspace.directory().resolve(outputs.get(i));
      Path partial = TaskRunner.prepare(output);
      if (!copies(blob, partial, stored.digest())) {
        Files.deleteIfExists(partial);
        return false;
      }
      if (stored.executable()) {
        partial.toFile().setExecutable(true, false);
      }
      Files.move(partial, output, StandardCopyOption.ATOMIC_MOVE);
      files.produced(outputs.get(i), stored.digest());
      LocalCache.touch(blob);
    }
    return true;
  }

  private static boolean copies(Path blob, Path copy, String digest) {
    try (InputStream in = Files.newInputStream(blob)) {
      Files.copy(in, copy);
      return Digest.of(copy).equals(digest);
    } catch (IOException e) {
      return false;
    }
  }

  private static List<String> discovered(JobResult result) {
    return result.snapshots().subList(1, result.snapshots().size());
  }

  private Optional<String> discoveredDifference(JobResult result) {
    for (String id : discovered(result)) {
      Optional<String> difference = differences.computeIfAbsent(id, this::difference);
      if (difference.isPresent()) {
        return difference;
      }
    }
    return Optional.empty();
  }

  private Optional<String> difference(String id) {
    Snapshot snapshot = state.snapshot(id);
    if (snapshot == null) {
      snapshot = cache.snapshot(id).map(state::intern).orElse(null);
    }
    return snapshot == null
        ? Optional.of("its inputs are not on record")
        : snapshot.difference(files);
  }
}
