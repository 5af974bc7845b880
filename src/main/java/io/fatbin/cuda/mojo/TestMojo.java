package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.build.NativeTests;
import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.mojo.maven.ImportResolver;
import io.fatbin.cuda.mojo.parameters.ParameterValues;
import io.fatbin.cuda.mojo.parameters.RequestReader;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.codehaus.plexus.util.SelectorUtils;
import org.jspecify.annotations.Nullable;

/** Runs the native tests. One passes with exit code 0, and is skipped with 77. */
@Mojo(name = "test", defaultPhase = LifecyclePhase.TEST, threadSafe = true)
public class TestMojo extends AbstractTestMojo {
  /** Whether to build the tests without running them. Maven's skipTests does the same. */
  @Parameter(property = "cuda.skipTests", defaultValue = "false")
  @Nullable String skipTests;

  /** Patterns for the names of the tests to run, such as scan*. By default Maven's test, or all. */
  @Parameter(property = "cuda.test")
  @Nullable List<@Nullable String> test;

  /** The seconds after which a test is stopped. */
  @Parameter(property = "cuda.testTimeout", defaultValue = "300")
  @Nullable String testTimeout;

  /** A command that starts each test, such as compute-sanitizer --error-exitcode=1. */
  @Parameter(property = "cuda.testLauncher")
  @Nullable PlexusConfiguration testLauncher;

  @Override
  boolean hasWork() {
    return !mavenFlag("skipTests") && !values().flag("skipTests", skipTests) && super.hasWork();
  }

  @Override
  protected void run(ModuleBuild build) throws IOException {
    Duration limit = Duration.ofSeconds(values().count("testTimeout", testTimeout));
    List<TestPlan.Program> programs = select(compile(build));
    if (programs.isEmpty()) {
      return;
    }
    List<String> launcher = new RequestReader(this).arguments().read("testLauncher", testLauncher);
    new NativeTests(build).run(programs, launcher, limit, mavenFlag("maven.test.failure.ignore"));
  }

  private List<TestPlan.Program> select(List<TestPlan.Program> programs) {
    List<String> own = ParameterValues.list("test", test);
    List<String> patterns =
        own.isEmpty()
            ? ParameterValues.list("test", List.of(mavenProperty("test").split(",")))
            : own;
    if (patterns.isEmpty()) {
      return programs;
    }
    List<TestPlan.Program> chosen =
        programs.stream()
            .filter(each -> patterns.stream().anyMatch(pattern -> matches(pattern, each.name())))
            .toList();
    // In a Java module, Maven's property may well name a Java test.
    boolean onlyNative = session.getProjects().size() == 1 && !ImportResolver.isJava(project);
    if (chosen.isEmpty() && !programs.isEmpty() && (!own.isEmpty() || onlyNative)) {
      throw new BuildException(
          "No native test matches %s. There are: %s.",
          Lists.join(patterns), Lists.join(programs.stream().map(TestPlan.Program::name).toList()));
    }
    return chosen;
  }

  private static boolean matches(String pattern, String name) {
    String stem =
        Language.of(pattern).isPresent() ? pattern.substring(0, pattern.lastIndexOf('.')) : pattern;
    return SelectorUtils.matchPath("**/" + stem, name, false);
  }
}
