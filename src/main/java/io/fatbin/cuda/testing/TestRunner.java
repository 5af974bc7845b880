package io.fatbin.cuda.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.process.LoggedRunner;
import io.fatbin.cuda.support.EnumNames;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.support.Reporter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Gatherers;

/**
 * Runs test programs, and reports on them.
 *
 * @param reports the folder for each test's XML report and its whole output
 */
public record TestRunner(
    Path directory, Path reports, TestLaunch launch, LoggedRunner runner, Reporter reporter) {
  private static final int SKIPPED = 77;
  private static final int CATCH2_ALL_SKIPPED = 4;
  private static final String EXITED = "failed with exit code ";
  private static final int SIGNAL = 128;
  private static final int OUTPUT_KEPT = 64 << 10;
  private static final String PREFIX = "cuda.";

  /** Runs the programs, in place of those whose reports are there. */
  public List<TestResult> run(List<TestPlan.Program> programs, int atOnce) throws IOException {
    Files.createDirectories(reports);
    try (DirectoryStream<Path> old =
        Files.newDirectoryStream(
            reports, "{TEST-" + PREFIX + "*.native.xml," + PREFIX + "*.native.txt}")) {
      for (Path file : old) {
        Files.delete(file);
      }
    }
    return programs.stream()
        .gather(Gatherers.mapConcurrent(atOnce, this::runUnchecked))
        .flatMap(List::stream)
        .toList();
  }

  private List<TestResult> runUnchecked(TestPlan.Program program) {
    try {
      return runAndReport(program);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<TestResult> runAndReport(TestPlan.Program program) throws IOException {
    String suite = PREFIX + program.name().replace('/', '.');
    Path own = reports.resolve(suite + ".cases");
    Files.deleteIfExists(own);
    TestResult whole = run(program, reports.resolve(suite + ".native.txt"), own);
    List<TestResult> cases = FrameworkReport.read(own);
    Files.deleteIfExists(own);
    List<TestResult> results =
        cases.isEmpty() || !isExplainedBy(cases, whole)
            ? Lists.concat(cases, List.of(whole))
            : cases;
    AtomicFiles.update(
        reports.resolve("TEST-" + suite + ".native.xml"), SurefireReport.of(suite, results));
    for (TestResult result : results.stream().filter(TestResult::isBad).toList()) {
      String name =
          cases.contains(result)
              ? program.name() + ": " + result.name() + " failed\n"
              : program.name() + " ";
      reporter.error((name + result.problem() + "\n" + result.output()).strip());
    }
    if (!cases.isEmpty()) {
      reporter.info(program.name() + ": " + TestResult.totals(results));
    } else if (!whole.isBad()) {
      reporter.info(program.name() + " " + EnumNames.of(whole.status()));
    }
    return results;
  }

  /** A program may also fail outside its cases, as when it crashes or a sanitizer objects. */
  private static boolean isExplainedBy(List<TestResult> cases, TestResult whole) {
    boolean allSkipped =
        cases.stream().allMatch(each -> each.status() == TestResult.Status.SKIPPED);
    return switch (whole.status()) {
      case PASSED -> true;
      case SKIPPED -> allSkipped;
      case ERROR -> false;
      case FAILED ->
          cases.stream().anyMatch(TestResult::isBad)
              || (allSkipped && whole.problem().equals(EXITED + CATCH2_ALL_SKIPPED));
    };
  }

  private TestResult run(TestPlan.Program program, Path log, Path report) throws IOException {
    List<String> line =
        Lists.concat(
            launch.launcher(), List.of(program.executable().toString()), launch.arguments());
    Duration limit = launch.limit();
    long started = System.currentTimeMillis();
    OptionalInt exit =
        runner.runLogged(line, directory, FrameworkReport.request(report), log, limit);
    long millis = System.currentTimeMillis() - started;
    int code = exit.orElse(-1);
    TestResult.Status status = status(code);
    String problem =
        switch (status) {
          case PASSED, SKIPPED -> "";
          case FAILED -> EXITED + code;
          case ERROR ->
              code < 0
                  ? "was stopped after " + limit.toSeconds() + " s, which is testTimeout"
                  : "was killed by signal " + (code - SIGNAL);
        };
    try (InputStream output = Files.newInputStream(log)) {
      output.skipNBytes(Math.max(0, Files.size(log) - OUTPUT_KEPT));
      String text = new String(output.readNBytes(OUTPUT_KEPT), UTF_8);
      return new TestResult(program.name(), status, problem, text, millis);
    }
  }

  private static TestResult.Status status(int code) {
    if (code == 0 || code == SKIPPED) {
      return code == 0 ? TestResult.Status.PASSED : TestResult.Status.SKIPPED;
    }
    boolean killed = code < 0 || (code > SIGNAL && code <= SIGNAL + 64);
    return killed ? TestResult.Status.ERROR : TestResult.Status.FAILED;
  }
}
