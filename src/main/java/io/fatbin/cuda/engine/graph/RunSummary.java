package io.fatbin.cuda.engine.graph;

import java.util.List;

/**
 * What a run of the graph did.
 *
 * @param messages what its jobs printed, now or when they last ran
 */
public record RunSummary(int run, int cached, int upToDate, List<Message> messages) {
  /**
   * What one job printed.
   *
   * @param exitCode 0 if it succeeded
   */
  public record Message(Label label, String text, int exitCode) {
    public boolean failed() {
      return exitCode != 0;
    }
  }

  public int jobs() {
    return run + cached + upToDate;
  }

  public List<Message> failures() {
    return messages.stream().filter(Message::failed).toList();
  }

  /** The line that ends every goal. */
  public String describe(long millis) {
    long tenths = (millis + 50) / 100;
    return jobs()
        + (jobs() == 1 ? " job: " : " jobs: ")
        + run
        + " run, "
        + cached
        + " cached, "
        + upToDate
        + " up to date ("
        + tenths / 10
        + "."
        + tenths % 10
        + " s)";
  }
}
