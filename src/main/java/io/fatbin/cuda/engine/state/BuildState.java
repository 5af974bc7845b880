package io.fatbin.cuda.engine.state;

import io.fatbin.cuda.engine.graph.Job;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A module's incremental build state: each task's last result, and file hashes. */
public final class BuildState {
  private final Map<Path, JobResult> results = new ConcurrentHashMap<>();
  private final Map<String, Snapshot> snapshots = new ConcurrentHashMap<>();
  private final Map<Path, FileHashCache.FileHash> hashes = new ConcurrentHashMap<>();
  private volatile boolean changed;

  public static BuildState load(Path file) {
    return ChecksummedFile.read(file, BuildState::read).orElseGet(BuildState::new);
  }

  public @Nullable JobResult result(Job job) {
    return results.get(job.outputs().getFirst());
  }

  public Collection<JobResult> results() {
    return results.values();
  }

  /** Records a result, with the snapshots that it names. */
  public void put(JobResult result, Snapshot declared, List<Snapshot> discovered) {
    intern(declared);
    discovered.forEach(this::intern);
    results.put(result.outputs().getFirst().path(), result);
    changed = true;
  }

  public void remove(JobResult result) {
    results.remove(result.outputs().getFirst().path());
    changed = true;
  }

  public @Nullable Snapshot snapshot(String id) {
    return snapshots.get(id);
  }

  public void intern(Snapshot snapshot) {
    snapshots.putIfAbsent(snapshot.id(), snapshot);
  }

  public Map<Path, FileHashCache.FileHash> hashes() {
    return hashes;
  }

  public boolean changed() {
    return changed;
  }

  /** Writes the results, what they refer to, and the hashes of the files that are also kept. */
  public void save(Path file, Predicate<Path> alsoKept) throws IOException {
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
    ChecksummedFile.writeList(out, results.values(), JobResult::write);
    ChecksummedFile.writeList(out, used, Snapshot::write);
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
      JobResult result = JobResult.read(in);
      state.results.put(result.outputs().getFirst().path(), result);
    }
    for (int left = in.readInt(); left > 0; left--) {
      state.intern(Snapshot.read(in));
    }
    for (int left = in.readInt(); left > 0; left--) {
      Path file = Path.of(in.readUTF());
      state.hashes.put(file, new FileHashCache.FileHash(FileStamp.read(in), in.readUTF(), true));
    }

    return state;
  }
}
