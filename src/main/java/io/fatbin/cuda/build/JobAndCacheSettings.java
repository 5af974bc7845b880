package io.fatbin.cuda.build;

import io.fatbin.cuda.engine.remote.RemoteCacheClient;
import io.fatbin.cuda.engine.slurm.Allocation;
import io.fatbin.cuda.process.Machine;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The parameters that say how a build runs, such as its job limit and caches. None of this changes
 * what it produces.
 *
 * @param jobs how many run at once on this machine
 * @param cacheSize in bytes
 */
public record JobAndCacheSettings(
    int jobs,
    Path cacheDirectory,
    long cacheSize,
    boolean cache,
    boolean preambles,
    boolean verbose,
    boolean explain,
    boolean offline,
    Optional<RemoteCacheClient> remote,
    Optional<Allocation> slurm) {
  public static String defaultJobs() {
    return Integer.toString(Runtime.getRuntime().availableProcessors());
  }

  public static String defaultCacheDirectory() {
    return Machine.current()
        .variable("XDG_CACHE_HOME")
        .filter(folder -> folder.startsWith("/"))
        .orElse("~/.cache");
  }
}
