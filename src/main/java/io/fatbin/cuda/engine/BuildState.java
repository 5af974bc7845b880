package io.fatbin.cuda.engine;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What earlier builds left in one module's folder: each task's last outcome, and file digests. */
final class BuildState {
  private final Map<Path, Outcome> outcomes = new ConcurrentHashMap<>();
  private final Map<String, Snapshot> snapshots = new ConcurrentHashMap<>();
  private final Map<Path, FileFacts.Fact> facts = new ConcurrentHashMap<>();
  private volatile boolean changed;

  static BuildState load(Path file) {
    return SealedFile.read(file, BuildState::read).orElseGet(BuildState::new);
  }

  @Nullable Outcome outcome(Job job) {
    return outcomes.get(job.outputs().get(0));
  }

  Collection<Outcome> outcomes() {
    return outcomes.values();
  }

  void put(Outcome outcome) {
    outcomes.put(outcome.products().get(0).path(), outcome);
    changed = true;
  }

  void remove(Outcome outcome) {
    outcomes.remove(outcome.products().get(0).path());
    changed = true;
  }

  @Nullable Snapshot snapshot(String id) {
    return snapshots.get(id);
  }

  /** Keeps a snapshot, and returns the one object that stands for all that equal it. */
  Snapshot intern(Snapshot snapshot) {
    Snapshot earlier = snapshots.putIfAbsent(snapshot.id(), snapshot);
    return earlier != null ? earlier : snapshot;
  }

  Map<Path, FileFacts.Fact> facts() {
    return facts;
  }

  boolean changed() {
    return changed;
  }

  /**
   * Writes the outcomes, and as much of the rest as they refer to.
   *
   * @param alsoKept further files whose digests are worth remembering
   */
  void save(Path file, Predicate<Path> alsoKept) throws IOException {
    Map<String, Snapshot> used = new HashMap<>();
    Set<Path> named = new HashSet<>();
    for (Outcome outcome : outcomes.values()) {
      for (String id : outcome.snapshots()) {
        Snapshot snapshot = snapshots.get(id);
        if (snapshot != null && used.put(id, snapshot) == null) {
          named.addAll(snapshot.paths());
        }
      }
      for (Outcome.Product product : outcome.products()) {
        named.add(product.path());
      }
    }
    Map<Path, FileFacts.Fact> kept = new HashMap<>(facts);
    kept.keySet().removeIf(path -> !named.contains(path) && !alsoKept.test(path));
    SealedFile.write(file, out -> write(out, used.values(), kept));
    changed = false;
  }

  private void write(
      DataOutputStream out, Collection<Snapshot> used, Map<Path, FileFacts.Fact> kept)
      throws IOException {
    out.writeInt(outcomes.size());
    for (Outcome outcome : outcomes.values()) {
      outcome.write(out);
    }
    out.writeInt(used.size());
    for (Snapshot snapshot : used) {
      snapshot.write(out);
    }
    out.writeInt(kept.size());
    for (Map.Entry<Path, FileFacts.Fact> entry : kept.entrySet()) {
      out.writeUTF(entry.getKey().toString());
      entry.getValue().stamp().write(out);
      out.writeUTF(entry.getValue().digest());
    }
  }

  private static BuildState read(DataInputStream in) throws IOException {
    BuildState state = new BuildState();
    for (int left = in.readInt(); left > 0; left--) {
      state.put(Outcome.read(in));
    }
    for (int left = in.readInt(); left > 0; left--) {
      state.intern(Snapshot.read(in));
    }
    for (int left = in.readInt(); left > 0; left--) {
      state.facts.put(
          Path.of(in.readUTF()), new FileFacts.Fact(Stamp.read(in), in.readUTF(), true));
    }
    state.changed = false;
    return state;
  }
}
