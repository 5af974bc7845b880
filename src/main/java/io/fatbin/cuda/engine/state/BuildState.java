package io.fatbin.cuda.engine.state;

import io.fatbin.cuda.engine.graph.Job;
import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.fs.FileHashCache;
import io.fatbin.cuda.fs.FileStamp;
import io.fatbin.cuda.fs.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A module's incremental build state: each task's last result, and file hashes. */
public final class BuildState {
  /** Changes are few while the whole state is this many times as large. */
  private static final int FEW = 8;

  private final Map<Path, JobResult> results = new ConcurrentHashMap<>();
  private final Map<String, Snapshot> snapshots = new ConcurrentHashMap<>();
  private final Map<Path, FileHashCache.FileHash> hashes = new ConcurrentHashMap<>();
  private SavedState whole = SavedState.NONE;
  private volatile boolean changed;

  public static BuildState load(Path file) {
    BuildState state = new BuildState();
    state.whole = ChecksummedFile.read(file, SavedState::read).orElse(SavedState.NONE);
    state.add(state.whole);
    ChecksummedFile.read(changesFile(file), SavedState::read)
        .filter(changes -> changes.id() == state.whole.id())
        .ifPresent(state::add);
    return state;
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

  /**
   * Writes the changes since the state was last written whole, if they are few. Otherwise it writes
   * the results, what they refer to, and the hashes of the files that are also kept.
   */
  public void save(Path file, Predicate<Path> alsoKept) throws IOException {
    SavedState now =
        new SavedState(whole.id(), new HashMap<>(results), snapshots, new HashMap<>(hashes));
    // The whole state must name every output, so that losing the changes leaves none behind.
    boolean sameOutputs = results.keySet().equals(whole.results().keySet()) && Files.exists(file);
    SavedState changes = sameOutputs ? now.without(whole) : now;
    if (sameOutputs && changes.size() * FEW < whole.size()) {
      ChecksummedFile.write(changesFile(file), changes::write);
    } else {
      SavedState all = now.pruned(new Random().nextLong(), alsoKept);
      ChecksummedFile.write(file, all::write);
      Files.deleteIfExists(changesFile(file));
      whole = all;
    }
    changed = false;
  }

  /** A text that changes whenever a state is saved to a file. */
  public static String stamp(Path file) {
    return FileStamp.of(file) + " " + FileStamp.of(changesFile(file));
  }

  private static Path changesFile(Path file) {
    return file.resolveSibling(file.getFileName() + ".changes");
  }

  private void add(SavedState contents) {
    results.putAll(contents.results());
    snapshots.putAll(contents.snapshots());
    hashes.putAll(contents.hashes());
  }
}
