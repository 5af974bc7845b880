package io.fatbin.cuda.build;

import io.fatbin.cuda.artifact.DependencyCheck;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.driver.link.LinkerWrapper;
import io.fatbin.cuda.engine.slurm.SlurmPrograms;
import io.fatbin.cuda.engine.slurm.SlurmTests;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.TestSettings;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.LoggedRunner;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.support.Reporter;
import io.fatbin.cuda.testing.TestBundle;
import io.fatbin.cuda.testing.TestLaunch;
import io.fatbin.cuda.testing.TestResult;
import io.fatbin.cuda.testing.TestRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds, runs and bundles a module's native tests. */
public record NativeTests(ModuleBuild build) {
  /** Slurm starts as many of them as it has GPUs for. */
  private static final int SUBMITTED_AT_ONCE = 32;

  /**
   * Builds the programs. There are none unless the module's code is built whole.
   *
   * @param settings how to compile in a module of headers, which has no output
   */
  public List<TestPlan.Program> compile(Request settings, TestSettings tests, Imports imports)
      throws IOException {
    Output subject =
        build.outputs().isEmpty()
            ? build.outputOf(settings)
            : build.executions().tested(build.outputs()).orElse(null);
    if (subject == null || !subject.request().pipeline().complete()) {
      Reporter reporter = build.reporter();
      reporter.warnOnce("The native tests are left out: they take mode=full and emit=binary.");
      return List.of();
    }
    Request request = subject.request();
    List<String> libraries =
        new ArrayList<>(build.plan().libraries(request, Imports.NONE).keySet());
    libraries.remove(request.name());
    DependencyCheck.check(imports.dependencies(), subject.toolchain());
    TestPlan plan =
        build.planTests(subject, request.forTests(tests, libraries), imports, tests.perSource());
    build.run("tests " + request.name(), plan.fingerprint(), plan::fill);
    return plan.programs();
  }

  public void run(
      List<TestPlan.Program> programs,
      TestLaunch launch,
      List<String> slurmArgs,
      boolean ignoreFailures)
      throws IOException {
    Path directory = build.project().directory();
    Path reports = directory.resolve(build.project().buildDirectory()).resolve("surefire-reports");
    List<String> words = new ArrayList<>(launch.launcher());
    if (!words.isEmpty()) {
      words.set(0, findLauncher(words.getFirst()).toString());
    }
    boolean onCluster = build.usesSlurm() && !slurmArgs.isEmpty();
    LoggedRunner runner =
        onCluster
            ? new SlurmTests(new SlurmPrograms(Machine.current()), slurmArgs)
            : LocalProcesses::runLogged;
    List<TestResult> results =
        new TestRunner(
                directory,
                reports,
                new TestLaunch(words, launch.arguments(), launch.limit()),
                runner,
                build.reporter())
            .run(programs, onCluster ? SUBMITTED_AT_ONCE : 1);
    build.reporter().info(TestResult.totals(results));
    List<String> bad = results.stream().filter(TestResult::isBad).map(TestResult::name).toList();
    if (!bad.isEmpty() && !ignoreFailures) {
      throw new BuildException(
          "Native tests failed: " + Lists.join(bad) + ". Their output is in " + reports + ".");
    }
  }

  /** Packs the programs into a zip of this name in the build folder, and returns its path. */
  public Path bundle(List<TestPlan.Program> programs, TestLaunch launch, String name)
      throws IOException {
    Project project = build.project();
    Output linked = programs.getFirst().output();
    List<Path> folders =
        LinkerWrapper.folders(linked.toolchain(), linked.request()).stream()
            .map(project.directory()::resolve)
            .toList();
    TestBundle bundle = new TestBundle(project, programs, folders, launch);
    if (!bundle.missingLibraries().isEmpty()) {
      String missing = Lists.join(bundle.missingLibraries());
      build
          .reporter()
          .warnOnce("The test bundle lacks " + missing + ": install that where it runs.");
    }
    Path zip = project.buildDirectory().resolve(name);
    build.run(
        "test bundle", bundle.fingerprint() + zip, graph -> List.of(graph.output(bundle.zip(zip))));
    build.reporter().info("Unpack " + zip + " on a machine with a GPU, and start run-tests.");
    return project.directory().resolve(zip);
  }

  /** A bare name is sought in the toolkit, and then on PATH. */
  private Path findLauncher(String name) {
    List<Path> places = new ArrayList<>();
    if (name.contains("/")) {
      places.add(build.project().directory().resolve(name));
    } else {
      for (Output output : build.outputs()) {
        output.toolchain().toolkit().binFolders().forEach(bin -> places.add(bin.resolve(name)));
      }
      places.addAll(Machine.current().programs(name));
    }
    for (Path place : places) {
      if (Files.isExecutable(place)) {
        return place;
      }
    }
    throw new BuildException(
        "testLauncher names " + name + ", which is no program in the toolkit or on PATH.");
  }
}
