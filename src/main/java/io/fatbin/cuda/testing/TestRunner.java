package io.fatbin.cuda.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.support.EnumNames;
import io.fatbin.cuda.support.Reporter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Runs test programs, one at a time, because they share the GPU.
 *
 * @param reports the folder for each test's XML report and its whole output
 * @param launcher the words that go before the program
 */
public record TestRunner(
    Path directory, Path reports, List<String> launcher, Duration limit, Reporter reporter) {
  private static final int SKIPPED = 77;
  private static final int SIGNAL = 128;
  private static final int OUTPUT_KEPT = 64 << 10;
  private static final String PREFIX = "cuda.";

  /** Runs the programs, in place of those whose reports are there. */
  public List<TestResult> run(List<TestPlan.Program> programs) throws IOException {
    Files.createDirectories(reports);
    try (DirectoryStream<Path> old =
        Files.newDirectoryStream(
            reports, "{TEST-" + PREFIX + "*.native.xml," + PREFIX + "*.native.txt}")) {
      for (Path file : old) {
        Files.delete(file);
      }
    }
    List<TestResult> results = new ArrayList<>();
    for (TestPlan.Program program : programs) {
      String suite = PREFIX + program.name().replace('/', '.');
      TestResult result = run(program, reports.resolve(suite + ".native.txt"));
      AtomicFiles.update(
          reports.resolve("TEST-" + suite + ".native.xml"), SurefireReport.of(suite, result));
      if (result.isBad()) {
        reporter.error((program.name() + " " + result.problem() + "\n" + result.output()).strip());
      } else {
        reporter.info(program.name() + " " + EnumNames.of(result.status()));
      }
      results.add(result);
    }
    return results;
  }

  private TestResult run(TestPlan.Program program, Path log) throws IOException {
    List<String> line = new ArrayList<>(launcher);
    line.add(program.executable().toString());
    long started = System.currentTimeMillis();
    OptionalInt exit = LocalProcesses.runLogged(line, directory, Map.of(), log, limit);
    long millis = System.currentTimeMillis() - started;
    int code = exit.orElse(-1);
    TestResult.Status status = status(code);
    String problem =
        switch (status) {
          case PASSED, SKIPPED -> "";
          case FAILED -> "failed with exit code " + code;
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
