package io.fatbin.cuda.mojo.parameters;

import io.fatbin.cuda.build.JobAndCacheSettings;
import io.fatbin.cuda.mojo.maven.ReactorState;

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
    return new JobAndCacheSettings(
        jobs,
        new RequestReader(given).absolute("cacheDirectory", cache).normalize(),
        values.size("cacheSize", given.cacheSize),
        values.flag("cache", given.cache),
        values.flag("preambles", given.preambles),
        values.flag("verbose", given.verbose),
        values.flag("explain", given.explain),
        given.session.isOffline(),
        RemoteCacheCredentials.server(given, new ReactorState(given.session)));
  }
}
