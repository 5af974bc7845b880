package io.fatbin.cuda.engine.state;

import io.fatbin.cuda.fs.FileHashCache;
import io.fatbin.cuda.fs.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether a task's outputs are up to date, and if not, says why. */
public final class UpToDateChecker {
  private final BuildState state;
  private final FileHashCache files;
  private final String round;
  private final Map<String, Optional<String>> differences = new HashMap<>();

  public UpToDateChecker(BuildState state, FileHashCache files, String round) {
    this.state = state;
    this.files = files;
    this.round = round;
  }

  /** Why the task's outputs are not up to date; empty if they are. */
  public Optional<String> staleness(ActionKey action) {
    JobResult last = state.result(action.task());
    if (last == null) {
      return Optional.of("it has not been built here");
    }
    if (!last.commandDigest().equals(action.commandDigest())) {
      return Optional.of("its command or its tool changed");
    }
    if (!last.round().isEmpty() && !last.round().equals(round)) {
      return Optional.of(
          "its last result cannot be repeated: it depends on the time or on a file that is not"
              + " tracked, or an input was being edited");
    }
    String declared = last.snapshots().getFirst();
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

  /** What the task found when it last ran here, if that was with the same command digest. */
  public List<Snapshot> lastDiscovered(ActionKey action) {
    JobResult last = state.result(action.task());
    if (last == null
        || !last.commandDigest().equals(action.commandDigest())
        || !last.round().isEmpty()) {
      return List.of();
    }
    List<Snapshot> snapshots = new ArrayList<>();
    for (String id : last.discovered()) {
      Snapshot snapshot = state.snapshot(id);
      if (snapshot == null) {
        return List.of();
      }
      snapshots.add(snapshot);
    }
    return List.copyOf(snapshots);
  }

  /** The first way in which a result's discovered inputs differ now. */
  public Optional<String> discoveredDifference(JobResult result) {
    for (String id : result.discovered()) {
      Optional<String> difference = differences.computeIfAbsent(id, this::difference);
      if (difference.isPresent()) {
        return difference;
      }
    }
    return Optional.empty();
  }

  private Optional<String> difference(String id) {
    Snapshot snapshot = state.snapshot(id);
    return snapshot == null
        ? Optional.of("its inputs are not on record")
        : snapshot.difference(files);
  }
}
