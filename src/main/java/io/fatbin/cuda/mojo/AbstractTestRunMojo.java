package io.fatbin.cuda.mojo;

import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.mojo.maven.ImportResolver;
import io.fatbin.cuda.mojo.parameters.ArgumentLists;
import io.fatbin.cuda.mojo.parameters.ParameterValues;
import io.fatbin.cuda.mojo.parameters.RequestReader;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.testing.TestLaunch;
import java.time.Duration;
import java.util.List;
import org.apache.maven.plugins.annotations.Parameter;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.codehaus.plexus.util.SelectorUtils;
import org.jspecify.annotations.Nullable;

/** The base of the goals that run native tests, here or elsewhere: which ones, and how. */
public abstract class AbstractTestRunMojo extends AbstractTestMojo {
  /** Patterns for the names of the tests to run, such as scan*. By default Maven's test, or all. */
  @Parameter(property = "cuda.test")
  @Nullable List<@Nullable String> test;

  /** The seconds after which a test is stopped. */
  @Parameter(property = "cuda.testTimeout", defaultValue = "300")
  @Nullable String testTimeout;

  /** A command that starts each test, such as compute-sanitizer --error-exitcode=1. */
  @Parameter(property = "cuda.testLauncher")
  @Nullable PlexusConfiguration testLauncher;

  /** Arguments for each test program: nested elements, or one string split at spaces. */
  @Parameter(property = "cuda.testArgs")
  @Nullable PlexusConfiguration testArgs;

  final TestLaunch launch() {
    ArgumentLists lists = new RequestReader(this).arguments();
    return new TestLaunch(
        lists.read("testLauncher", testLauncher),
        lists.read("testArgs", testArgs),
        Duration.ofSeconds(values().count("testTimeout", testTimeout)));
  }

  final List<TestPlan.Program> select(List<TestPlan.Program> programs) {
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
