package io.fatbin.cuda.engine;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Where and with what the engine works.
 *
 * @param directory the folder in which commands run and relative paths start
 * @param stateDirectory absolute; holds what is remembered of this folder's builds
 * @param session the same for all goals of one build, and for no other build
 * @param version changes whenever the code of the steps does
 */
public record Workspace(
    Path directory,
    Path stateDirectory,
    LocalCache cache,
    ProcessRunner runner,
    JobSlots slots,
    String round,
    String version,
    Optional<RemoteServer> remote) {
  /** This workspace, with a state of its own and no remote cache. */
  public Workspace apart(
      Path otherDirectory, Path otherState, LocalCache otherCache, String otherVersion) {
    return new Workspace(
        otherDirectory,
        otherState,
        otherCache,
        runner,
        slots,
        round,
        otherVersion,
        Optional.empty());
  }
}
