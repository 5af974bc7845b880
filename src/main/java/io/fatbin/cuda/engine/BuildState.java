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
  private final Map<Path, JobResult> results = new ConcurrentHashMap<>();
  private final Map<String, Snapshot> snapshots = new ConcurrentHashMap<>();
  private final Map<Path, FileHashCache.FileHash> hashes = new ConcurrentHashMap<>();
  private volatile boolean changed;

  static BuildState load(Path file) {
    return ChecksummedFile.read(file, BuildState::read).orElseGet(BuildState::new);
  }

  @Nullable JobResult result(Job job) {
    return results.get(job.outputs().get(0));
  }

  Collection<JobResult> results() {
    return results.values();
  }

  void put(JobResult result) {
    results.put(result.outputs().get(0).path(), result);
    changed = true;
  }

  void remove(JobResult result) {
    results.remove(result.outputs().get(0).path());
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

  Map<Path, FileHashCache.FileHash> hashes() {
    return hashes;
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
    for (JobResult result : results.values()) {
      for (String id : result.snapshots()) {
        Snapshot snapshot = snapshots.get(id);
        if (snapshot != null && used.put(id, snapshot) == null) {
          named.addAll(snapshot.paths());
        }
      }
      for (JobResult.OutputFile output : result.outputs()) {
        named.add(output.path());
      }
    }
    Map<Path, FileHashCache.FileHash> kept = new HashMap<>(hashes);
    kept.keySet().removeIf(path -> !named.contains(path) && !alsoKept.test(path));
    ChecksummedFile.write(file, out -> write(out, used.values(), kept));
    changed = false;
  }

  private void write(
      DataOutputStream out, Collection<Snapshot> used, Map<Path, FileHashCache.FileHash> kept)
      throws IOException {
    out.writeInt(results.size());
    for (JobResult result : results.values()) {
      result.write(out);
    }
    out.writeInt(used.size());
    for (Snapshot snapshot : used) {
      snapshot.write(out);
    }
    out.writeInt(kept.size());
    for (Map.Entry<Path, FileHashCache.FileHash> entry : kept.entrySet()) {
      out.writeUTF(entry.getKey().toString());
      entry.getValue().stamp().write(out);
      out.writeUTF(entry.getValue().digest());
    }
  }

  private static BuildState read(DataInputStream in) throws IOException {
    BuildState state = new BuildState();
    for (int left = in.readInt(); left > 0; left--) {
      state.put(JobResult.read(in));
    }
    for (int left = in.readInt(); left > 0; left--) {
      state.intern(Snapshot.read(in));
    }
    for (int left = in.readInt(); left > 0; left--) {
      state.hashes.put(
          Path.of(in.readUTF()),
          new FileHashCache.FileHash(FileStamp.read(in), in.readUTF(), true));
    }
    state.changed = false;
    return state;
  }
}
