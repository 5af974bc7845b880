package io.fatbin.cuda.mojo.parameters;

import io.fatbin.cuda.build.JobAndCacheSettings;
import io.fatbin.cuda.engine.slurm.Allocation;
import io.fatbin.cuda.engine.slurm.SlurmPrograms;
import io.fatbin.cuda.model.options.ExecutorChoice;
import io.fatbin.cuda.mojo.maven.LaterGoals;
import io.fatbin.cuda.mojo.maven.ReactorState;
import io.fatbin.cuda.process.Machine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the parameters that say how a build runs, such as {@code jobs} and {@code cache}. */
public final class JobAndCacheSettingsReader {
  private JobAndCacheSettingsReader() {}

  public static JobAndCacheSettings read(CudaParameters given) {
    ParameterValues values = given.values();

    int jobs =
        values.count(
            "jobs", ParameterValues.text("jobs", given.jobs, JobAndCacheSettings.defaultJobs()));
    String cache =
        ParameterValues.text(
            "cacheDirectory", given.cacheDirectory, JobAndCacheSettings.defaultCacheDirectory());
    Optional<Allocation> slurm =
        values.choice("executor", given.executor, ExecutorChoice.class) == ExecutorChoice.SLURM
            ? Optional.of(
                allocation(
                    given, ParameterValues.optional("jobs", given.jobs).isPresent() ? jobs : 0))
            : Optional.empty();
    return new JobAndCacheSettings(
        slurm.isPresent() ? Math.min(jobs, Runtime.getRuntime().availableProcessors()) : jobs,
        new RequestReader(given).absolute("cacheDirectory", cache).normalize(),
        values.size("cacheSize", given.cacheSize),
        values.flag("cache", given.cache),
        values.flag("preambles", given.preambles),
        values.flag("verbose", given.verbose),
        values.flag("explain", given.explain),
        given.session.isOffline(),
        RemoteCacheCredentials.server(given, new ReactorState(given.session)),
        slurm);
  }

  @SuppressWarnings("unchecked")
  private static Allocation allocation(CudaParameters given, int limit) {
    Map<String, Object> shared =
        new ReactorState(given.session).shared("slurm", Map.class, new ConcurrentHashMap<>());
    List<String> options = new RequestReader(given).arguments().read("slurmArgs", given.slurmArgs);
    Allocation allocation =
        new Allocation(
            new SlurmPrograms(Machine.current()), options, limit, shared, given.reporter(""));
    if (shared.putIfAbsent("watched", true) == null) {
      LaterGoals.atEnd(given.session, allocation::release);
    }
    return allocation;
  }
}
