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
  record Attempt(Task task, String recipe, Snapshot declared) {
    String key() {
      return new Digest().add(recipe).add(declared.id()).finish();
    }
  }

  private final Workspace workspace;
  private final Cache cache;
  private final BuildState state;
  private final FileFacts files;
  private final Map<String, Optional<String>> differences = new HashMap<>();
  private final Map<String, Optional<Snapshot>> unrivalled = new HashMap<>();

  Memo(Workspace workspace, BuildState state, FileFacts files) {
    this.workspace = workspace;
    this.cache = workspace.cache();
    this.state = state;
    this.files = files;
  }

  Attempt describe(Task task) {
    return new Attempt(
        task, workspace.version() + task.recipe(), Snapshot.ofContents(task.inputs(), files));
  }

  /** Why the task's outputs are not up to date; empty if they are. */
  Optional<String> staleness(Attempt attempt) {
    Outcome last = state.outcome(attempt.task());
    if (last == null) {
      return Optional.of("it has not been built here");
    }
    if (!last.recipe().equals(attempt.recipe())) {
      return Optional.of("its command or its tool changed");
    }
    if (!last.session().isEmpty() && !last.session().equals(workspace.session())) {
      return Optional.of(
          "its last result cannot be repeated: it depends on the time or on a file that is not"
              + " tracked, or an input was being edited");
    }
    String declared = last.snapshots().get(0);
    if (!declared.equals(attempt.declared().id())) {
      return difference(declared).or(() -> Optional.of("its list of inputs changed"));
    }
    Optional<String> discovered = discoveredDifference(last);
    if (discovered.isPresent()) {
      return discovered;
    }
    for (Outcome.Product product : last.products()) {
      if (!files.digest(product.path()).equals(product.digest())) {
        return Optional.of(product.path() + " is missing or was altered");
      }
    }
    return Optional.empty();
  }

  /** What the task found when it last ran here, if that was with the same recipe. */
  List<Snapshot> lastDiscovered(Attempt attempt) {
    Outcome last = state.outcome(attempt.task());
    if (last == null || !last.recipe().equals(attempt.recipe()) || !last.session().isEmpty()) {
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
    Outcome last = state.outcome(task);
    for (Outcome.Product product : last == null ? List.<Outcome.Product>of() : last.products()) {
      if (graph.producer(product.path()) == null) {
        Files.deleteIfExists(workspace.directory().resolve(product.path()));
      }
    }
  }

  /** Copies the task's outputs from the cache, if it has them. */
  Optional<Outcome> restore(Attempt attempt) throws IOException {
    if (cache.keepsResults()) {
      for (Outcome outcome : cache.outcomes(attempt.key())) {
        if (discoveredDifference(outcome).isEmpty() && copyOut(outcome, attempt.task().outputs())) {
          state.intern(attempt.declared());
          state.put(outcome);
          return Optional.of(outcome);
        }
      }
    }
    return Optional.empty();
  }

  /** Finds a helper's output in the cache. */
  Optional<Aid> findAid(Attempt attempt) {
    for (Outcome outcome : cache.outcomes(attempt.key())) {
      if (discoveredDifference(outcome).isEmpty()) {
        String digest = outcome.products().get(0).digest();
        Cache.touchLarge(cache.blob(digest));
        if (files.digest(cache.blob(digest)).equals(digest)) {
          return Optional.of(
              new Aid(
                  attempt.key(),
                  cache.blob(digest),
                  outcome.log(),
                  discovered(outcome).stream()
                      .map(id -> requireNonNull(state.snapshot(id)))
                      .toList()));
        }
      }
    }
    return Optional.empty();
  }

  /** Proof that a shortcut's aid has no rival; empty if it has one. */
  Optional<Snapshot> unrivalled(Shortcut.Take take) {
    Digest key = new Digest().add(workspace.version()).add(take.rivals().name());
    if (take.aid() != null) {
      take.aid().sources().forEach(source -> key.add(source.id()));
    }
    return unrivalled.computeIfAbsent(key.finish(), name -> findUnrivalled(name, take.rivals()));
  }

  private Optional<Snapshot> findUnrivalled(String key, Shortcut.Rivals rivals) {
    for (Outcome outcome : cache.outcomes(key)) {
      if (discoveredDifference(outcome).isEmpty()) {
        return Optional.ofNullable(state.snapshot(discovered(outcome).get(0)));
      }
    }
    Optional<Snapshot> proof = Snapshot.ofNoFile(rivals.paths().get(), files);
    proof.ifPresent(
        found ->
            cache.put(
                key,
                new Outcome("", List.of("", found.id()), List.of(), "", 0, ""),
                List.of(found)));
    return proof;
  }

  /** Records a run whose outputs are in place. Called from the workers. */
  Outcome record(Attempt attempt, Performer.Done done) throws IOException {
    Outcome outcome = outcome(attempt, done);
    state.intern(attempt.declared());
    state.put(outcome);
    boolean store = cache.keepsResults() && done.repeatable();
    for (Outcome.Product product : outcome.products()) {
      files.produced(product.path(), product.digest());
      store =
          store
              && cache.putBlob(
                  workspace.directory().resolve(product.path()), product.digest(), false);
    }
    if (store) {
      cache.put(attempt.key(), outcome, done.discovered());
    }
    return outcome;
  }

  /** Moves a helper's output into the cache, if it is fit for use. Called from the workers. */
  Optional<Aid> recordAid(Attempt attempt, Performer.Done done) throws IOException {
    Outcome outcome = outcome(attempt, done);
    Outcome.Product product = outcome.products().get(0);
    Path made = workspace.directory().resolve(product.path());
    if (!done.repeatable() || !cache.putBlob(made, product.digest(), true)) {

      Files.deleteIfExists(made);
      return Optional.empty();
    }
    files.produced(cache.blob(product.digest()), product.digest());
    cache.put(attempt.key(), outcome, done.discovered());
    return Optional.of(
        new Aid(attempt.key(), cache.blob(product.digest()), done.log(), done.discovered()));
  }

  private Outcome outcome(Attempt attempt, Performer.Done done) throws IOException {
    List<String> snapshots = new ArrayList<>(List.of(attempt.declared().id()));
    for (Snapshot snapshot : done.discovered()) {
      snapshots.add(state.intern(snapshot).id());
    }
    List<Outcome.Product> products = new ArrayList<>();
    for (Path output : attempt.task().outputs()) {
      Path file = workspace.directory().resolve(output);
      products.add(new Outcome.Product(output, Digest.of(file), Files.isExecutable(file)));
    }
    return new Outcome(
        attempt.recipe(),
        snapshots,
        products,
        done.log(),
        done.millis(),
        done.repeatable() ? "" : workspace.session());
  }

  private boolean copyOut(Outcome outcome, List<Path> outputs) throws IOException {
    for (int i = 0; i < outputs.size(); i++) {
      Outcome.Product product = outcome.products().get(i);
      Path blob = cache.blob(product.digest());
      Path output = workspace.directory().resolve(outputs.get(i));
      Path partial = Performer.prepare(output);
      if (!copies(blob, partial, product.digest())) {
        Files.deleteIfExists(partial);
        return false;
      }
      if (product.executable()) {
        partial.toFile().setExecutable(true, false);
      }
      Files.move(partial, output, StandardCopyOption.ATOMIC_MOVE);
      files.produced(outputs.get(i), product.digest());
      Cache.touch(blob);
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

  private static List<String> discovered(Outcome outcome) {
    return outcome.snapshots().subList(1, outcome.snapshots().size());
  }

  private Optional<String> discoveredDifference(Outcome outcome) {
    for (String id : discovered(outcome)) {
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
