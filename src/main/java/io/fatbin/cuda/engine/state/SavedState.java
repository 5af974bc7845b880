package io.fatbin.cuda.engine.state;

import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.fs.FileHashCache;
import io.fatbin.cuda.fs.FileStamp;
import io.fatbin.cuda.fs.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one file of a {@link BuildState} holds: all of it, or the changes since.
 *
 * @param id the same for a whole state and its changes
 */
record SavedState(
    long id,
    Map<Path, JobResult> results,
    Map<String, Snapshot> snapshots,
    Map<Path, FileHashCache.FileHash> hashes) {
  static final SavedState NONE = new SavedState(0, Map.of(), Map.of(), Map.of());

  int size() {
    return results.size() + hashes.size();
  }

  /** The entries that are not the very ones of an earlier state. */
  SavedState without(SavedState earlier) {
    Map<Path, JobResult> changed = changed(results, earlier.results);
    Map<String, Snapshot> used = usedBy(changed.values());
    used.keySet().removeIf(earlier.snapshots::containsKey);
    return new SavedState(id, changed, used, changed(hashes, earlier.hashes));
  }

  @SuppressWarnings("ReferenceEquality")
  private static <T> Map<Path, T> changed(Map<Path, T> now, Map<Path, T> earlier) {
    Map<Path, T> changed = new HashMap<>();
    now.forEach((path, value) -> {
      if (value != earlier.get(path)) {
        changed.put(path, value);
      }
    });
    return changed;
  }

  /** Only what the results refer to, and the hashes of the files that are also kept. */
  SavedState pruned(long newId, Predicate<Path> alsoKept) {
    Map<String, Snapshot> used = usedBy(results.values());
    Set<Path> named = new HashSet<>();
    used.values().forEach(snapshot -> named.addAll(snapshot.paths()));
    results
        .values()
        .forEach(result -> result.outputs().forEach(output -> named.add(output.path())));
    Map<Path, FileHashCache.FileHash> kept = new HashMap<>(hashes);
    kept.keySet().removeIf(path -> !named.contains(path) && !alsoKept.test(path));
    return new SavedState(newId, results, used, kept);
  }

  private Map<String, Snapshot> usedBy(Collection<JobResult> some) {
    Map<String, Snapshot> used = new HashMap<>();
    some.forEach(
        result -> result.snapshots().forEach(name -> used.computeIfAbsent(name, snapshots::get)));
    return used;
  }

  void write(DataOutputStream out) throws IOException {
    out.writeLong(id);
    ChecksummedFile.writeList(out, results.values(), JobResult::write);
    ChecksummedFile.writeList(out, snapshots.values(), Snapshot::write);
    out.writeInt(hashes.size());
    for (Map.Entry<Path, FileHashCache.FileHash> entry : hashes.entrySet()) {
      out.writeUTF(entry.getKey().toString());
      entry.getValue().stamp().write(out);
      out.writeUTF(entry.getValue().digest());
    }
  }

  static SavedState read(DataInputStream in) throws IOException {
    SavedState state =
        new SavedState(in.readLong(), new HashMap<>(), new HashMap<>(), new HashMap<>());
    for (JobResult result : ChecksummedFile.readList(in, JobResult::read)) {
      state.results.put(result.outputs().getFirst().path(), result);
    }
    for (Snapshot snapshot : ChecksummedFile.readList(in, Snapshot::read)) {
      state.snapshots.put(snapshot.id(), snapshot);
    }
    for (int left = in.readInt(); left > 0; left--) {
      Path file = Path.of(in.readUTF());
      state.hashes.put(file, new FileHashCache.FileHash(FileStamp.read(in), in.readUTF(), true));
    }
    return state;
  }
}
