package io.fatbin.cuda.testing;

import java.util.List;

/**
 * How a test program ended, or one of its cases.
 *
 * @param problem why it failed; empty if it did not
 * @param output what it printed; of a long text, the end
 */
public record TestResult(String name, Status status, String problem, String output, long millis) {
  /** A test that was stopped or killed is an error, and one that says so itself has failed. */
  public enum Status {
    PASSED,
    SKIPPED,
    FAILED,
    ERROR
  }

  public boolean isBad() {
    return status == Status.FAILED || status == Status.ERROR;
  }

  /** Surefire's line of totals. */
  public static String totals(List<TestResult> results) {
    long failures = count(results, Status.FAILED);
    long errors = count(results, Status.ERROR);
    return "Tests run: %s, Failures: %s, Errors: %s, Skipped: %s"
        .formatted(results.size(), failures, errors, count(results, Status.SKIPPED));
  }

  static long count(List<TestResult> results, Status status) {
    return results.stream().filter(result -> result.status == status).count();
  }
}
