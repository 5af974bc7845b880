package io.fatbin.cuda.engine.cache;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.engine.state.ActionKey;
import io.fatbin.cuda.engine.state.BuildState;
import io.fatbin.cuda.engine.state.JobResult;
import io.fatbin.cuda.engine.state.UpToDateChecker;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.FileHashCache;
import io.fatbin.cuda.fs.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The action cache: restores a task's outputs from the local cache, and stores new ones. */
public final class ActionCache {
  private final LocalCache cache;
  private final Path directory;
  private final BuildState state;
  private final FileHashCache files;
  private final UpToDateChecker checker;
  private final Map<String, Optional<Snapshot>> unshadowed = new HashMap<>();

  public ActionCache(
      LocalCache cache,
      Path directory,
      BuildState state,
      FileHashCache files,
      UpToDateChecker checker) {
    this.cache = cache;
    this.directory = directory;
    this.state = state;
    this.files = files;
    this.checker = checker;
  }

  /** Copies the task's outputs from the cache, if it has them. */
  public Optional<JobResult> restore(ActionKey action) throws IOException {
    if (cache.keepsResults()) {
      for (JobResult result : cache.results(action.key())) {
        if (matches(result) && copyOut(result)) {
          state.put(result, action.declared(), List.of());
          return Optional.of(result);
        }
      }
    }
    return Optional.empty();
  }

  /** Stores a run whose outputs are in place. Called from the workers. */
  public void store(ActionKey action, JobResult result, List<Snapshot> discovered) {
    boolean whole = cache.keepsResults() && result.round().isEmpty();
    for (JobResult.OutputFile output : result.outputs()) {
      whole = whole && cache.putBlob(directory.resolve(output.path()), output.digest(), false);
    }
    if (whole) {
      cache.put(action.key(), result, discovered);
    }
  }

  public Optional<HelperOutput> findHelperOutput(ActionKey action) {
    for (JobResult result : cache.results(action.key())) {
      if (matches(result)) {
        String digest = result.outputs().getFirst().digest();
        Path blob = cache.blob(digest);
        LocalCache.touchLarge(blob);
        if (files.digest(blob).equals(digest)) {
          List<Snapshot> read =
              result.discovered().stream().map(id -> requireNonNull(state.snapshot(id))).toList();
          return Optional.of(new HelperOutput(action.key(), blob, result.log(), read));
        }
      }
    }
    return Optional.empty();
  }

  /** Moves a helper's output into the cache, if it is fit for use. Called from the workers. */
  public Optional<HelperOutput> storeHelperOutput(
      ActionKey action, JobResult result, List<Snapshot> read) throws IOException {
    String digest = result.outputs().getFirst().digest();
    Path made = directory.resolve(result.outputs().getFirst().path());
    if (!result.round().isEmpty() || !cache.putBlob(made, digest, true)) {
      Files.deleteIfExists(made);
      return Optional.empty();
    }
    files.produced(cache.blob(digest), digest);
    cache.put(action.key(), result, read);
    return Optional.of(new HelperOutput(action.key(), cache.blob(digest), result.log(), read));
  }

  /** A fast path's shadowing paths, as negative dependencies; empty if a file is at one of them. */
  public Optional<Snapshot> unshadowed(FastPath.Shortened way, String version) {
    Digest key = new Digest().add(version).add(way.shadowing().name());
    return unshadowed.computeIfAbsent(key.finish() + ".inputs", name -> findUnshadowed(name, way));
  }

  private Optional<Snapshot> findUnshadowed(String name, FastPath.Shortened way) {
    Optional<Snapshot> missing = cache.read(name, Snapshot::read);
    if (missing.isEmpty() || missing.get().difference(files).isPresent()) {
      missing = Snapshot.ofNoFile(way.shadowing().paths().get(), files);
      missing.ifPresent(found -> cache.write(name, found::write));
    }
    return missing;
  }

  private boolean matches(JobResult result) {
    for (String id : result.discovered()) {
      if (state.snapshot(id) == null) {
        cache.snapshot(id).ifPresent(state::intern);
      }
    }
    return checker.discoveredDifference(result).isEmpty();
  }

  private boolean copyOut(JobResult result) throws IOException {
    for (JobResult.OutputFile stored : result.outputs()) {
      Path blob = cache.blob(stored.digest());
      Path output = directory.resolve(stored.path());
      Path partial = AtomicFiles.clearPartial(output);
      if (!copies(blob, partial, stored.digest())) {
        Files.deleteIfExists(partial);
        return false;
      }
      if (stored.executable()) {
        partial.toFile().setExecutable(true, false);
      }
      Files.move(partial, output, StandardCopyOption.ATOMIC_MOVE);
      files.produced(stored.path(), stored.digest());
      LocalCache.touch(blob);
    }
    return true;
  }

  private static boolean copies(Path blob, Path copy, String digest) {
    try (InputStream in = Files.newInputStream(blob)) {
      Files.copy(in, copy);
      return Digest.of(copy).equals(digest);
    } catch (IOException _) {
      return false;
    }
  }
}
