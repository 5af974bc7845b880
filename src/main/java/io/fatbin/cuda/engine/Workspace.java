package io.fatbin.cuda.engine;

import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.exec.Executor;
import io.fatbin.cuda.engine.exec.JobSlots;
import io.fatbin.cuda.engine.remote.RemoteCacheClient;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The folders, caches and executor with which an engine works, for as long as it lives.
 *
 * @param directory the folder in which commands run and relative paths start
 * @param stateDirectory absolute; holds what is remembered of this folder's builds
 * @param version changes whenever the code of the Java tasks does
 */
public record Workspace(
    Path directory,
    Path stateDirectory,
    LocalCache cache,
    Executor executor,
    JobSlots slots,
    String version,
    Optional<RemoteCacheClient> remote) {
  /** This workspace, with a state of its own and no remote cache. */
  public Workspace apart(Path folder, Path state, LocalCache otherCache, String otherVersion) {
    return new Workspace(
        folder, state, otherCache, executor, slots, otherVersion, Optional.empty());
  }
}
