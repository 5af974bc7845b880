package io.fatbin.cuda.engine.graph;

import java.util.List;

/**
 * How many jobs of a run were run, cached or up to date, and what they printed.
 *
 * @param messages what its jobs printed, now or when they last ran
 */
public record RunSummary(int run, int cached, int upToDate, List<Message> messages) {
  /** What one job printed, and its exit code. */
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
    String total = jobs() + (jobs() == 1 ? " job: " : " jobs: ");
    String time = " (" + tenths / 10 + "." + tenths % 10 + " s)";
    return total + run + " run, " + cached + " cached, " + upToDate + " up to date" + time;
  }
}
