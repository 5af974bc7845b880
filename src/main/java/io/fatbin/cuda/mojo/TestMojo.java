package io.fatbin.cuda.mojo;

import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Words;
import io.fatbin.cuda.testing.TestResult;
import io.fatbin.cuda.testing.TestRunner;
import io.fatbin.cuda.toolchain.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.codehaus.plexus.util.SelectorUtils;
import org.jspecify.annotations.Nullable;

/** Runs the native tests. One passes with exit code 0, and is skipped with 77. */
@Mojo(name = "test", defaultPhase = LifecyclePhase.TEST, threadSafe = true)
public final class TestMojo extends TestParameters {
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
    return !mavenFlag("skipTests")
        && !ParameterValues.flag("skipTests", skipTests, false)
        && super.hasWork();
  }

  @Override
  void run(ModuleBuild build) throws IOException {
    Duration limit = Duration.ofSeconds(ParameterValues.count("testTimeout", testTimeout, 300));
    List<TestPlan.Program> programs = select(compile(build));
    if (programs.isEmpty()) {
      return;
    }
    Project module = build.project();
    Path reports = module.directory().resolve(module.buildDirectory()).resolve("surefire-reports");
    List<TestResult> results =
        new TestRunner(module.directory(), reports, launcher(build), limit, build.reporter())
            .run(programs);
    build.reporter().info(TestResult.totals(results));
    List<String> bad = results.stream().filter(TestResult::isBad).map(TestResult::name).toList();
    if (!bad.isEmpty() && !mavenFlag("maven.test.failure.ignore")) {
      throw new BuildException(
          "Native tests failed: " + Words.join(bad) + ". Their output is in " + reports + ".");
    }
  }

  private List<TestPlan.Program> select(List<TestPlan.Program> programs) {
    List<String> own = ParameterValues.list("test", test);
    List<String> patterns =
        own.isEmpty()
            ? ParameterValues.list("test", List.of(mavenProperty("test").split(",")))
            : own;
    List<TestPlan.Program> chosen =
        programs.stream()
            .filter(
                program ->
                    patterns.isEmpty()
                        || patterns.stream().anyMatch(pattern -> matches(pattern, program.name())))
            .toList();
    // In a Java module, Maven's property may well name a Java test.
    if (chosen.isEmpty()
        && !programs.isEmpty()
        && (!own.isEmpty()
            || (session.getProjects().size() == 1 && !ImportResolver.isJava(project)))) {
      throw new BuildException(
          "No native test matches "
              + Words.join(patterns)
              + ". There are: "
              + Words.join(programs.stream().map(TestPlan.Program::name).toList())
              + ".");
    }
    return chosen;
  }

  private static boolean matches(String pattern, String name) {
    String stem =
        Language.of(pattern).isPresent() ? pattern.substring(0, pattern.lastIndexOf('.')) : pattern;
    return SelectorUtils.matchPath("**/" + stem, name, false);
  }

  /** A bare name is sought in the toolkit, and then on PATH. */
  private List<String> launcher(ModuleBuild build) {
    List<String> words =
        new ArrayList<>(new RequestReader(this).arguments().read("testLauncher", testLauncher));
    if (!words.isEmpty()) {
      String name = words.get(0);
      List<Path> places = new ArrayList<>();
      if (name.contains("/")) {
        places.add(build.project().directory().resolve(name));
      } else {
        build
            .outputs()
            .get(0)
            .toolchain()
            .toolkit()
            .binFolders()
            .forEach(folder -> places.add(folder.resolve(name)));
        places.addAll(Machine.current().programs(name));
      }
      words.set(
          0,
          places.stream()
              .filter(Files::isExecutable)
              .findFirst()
              .orElseThrow(
                  () ->
                      new BuildException(
                          "testLauncher names "
                              + name
                              + ", which is no program in the toolkit or on PATH."))
              .toString());
    }
    return words;
  }
}
