package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.build.NativeTests;
import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.mojo.parameters.RequestReader;
import io.fatbin.cuda.testing.TestLaunch;
import java.io.IOException;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.jspecify.annotations.Nullable;

/** Runs the native tests. One passes with exit code 0, and is skipped with 77. */
@Mojo(name = "test", defaultPhase = LifecyclePhase.TEST, threadSafe = true)
public class TestMojo extends AbstractTestRunMojo {
  /** Whether to build the tests without running them. Maven's skipTests does the same. */
  @Parameter(property = "cuda.skipTests", defaultValue = "false")
  @Nullable String skipTests;

  /**
   * Options for srun, such as --gpus=1. If set, executor=slurm runs the tests on the cluster too.
   */
  @Parameter(property = "cuda.testSlurmArgs")
  @Nullable PlexusConfiguration testSlurmArgs;

  @Override
  boolean hasWork() {
    return !mavenFlag("skipTests") && !values().flag("skipTests", skipTests) && super.hasWork();
  }

  @Override
  protected void run(ModuleBuild build) throws IOException {
    TestLaunch launch = launch();
    List<TestPlan.Program> programs = select(compile(build));
    if (programs.isEmpty()) {
      return;
    }
    new NativeTests(build)
        .run(
            programs,
            launch,
            new RequestReader(this).arguments().read("testSlurmArgs", testSlurmArgs),
            mavenFlag("maven.test.failure.ignore"));
  }
}
