package io.fatbin.cuda.engine;

import io.fatbin.cuda.engine.exec.Trace;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.support.Reporter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts a run's jobs and logs its progress now and then, in whole lines that suit a CI log. */
final class Progress {
  private static final long FIRST_INTERVAL_MILLIS = 3000;
  private static final long LAST_INTERVAL_MILLIS = 30_000;

  private final Reporter reporter;
  private final List<RunSummary.Message> messages = new ArrayList<>();
  private final Set<String> failedSubjects = new HashSet<>();
  private long interval = FIRST_INTERVAL_MILLIS;
  private long lastLine = System.currentTimeMillis();
  private int run;
  private int cached;
  private int upToDate;

  Progress(Reporter reporter) {
    this.reporter = reporter;
  }

  void ran(Label label, String log, int exitCode) {
    run++;
    note(label, log, exitCode);
    if (exitCode != 0) {
      failedSubjects.add(label.subject());
    }
  }

  void cached(Label label, String log) {
    cached++;
    note(label, log, 0);
  }

  void upToDate(Label label, String log) {
    upToDate++;
    note(label, log, 0);
  }

  private void note(Label label, String log, int exitCode) {
    if (!log.isBlank() || exitCode != 0) {
      messages.add(new RunSummary.Message(label, log, exitCode));
    }
  }

  boolean failed() {
    return !failedSubjects.isEmpty();
  }

  /** After a failure only its subject's jobs start, so that the error names all its variants. */
  boolean mayStart(Label label) {
    return !failed() || failedSubjects.contains(label.subject());
  }

  void tick(ReadyQueue queue, List<Label> busy, Trace.@Nullable Span last) {
    long now = System.currentTimeMillis();
    if (now - lastLine >= interval && !busy.isEmpty()) {
      String others = busy.size() > 1 ? ", and " + (busy.size() - 1) + " more" : "";
      // A step's node is known once it has ended.
      String place =
          last == null || last.place().isEmpty()
              ? ""
              : "; " + last.label() + " ran on " + last.place();
      int done = queue.size() - queue.unfinished();
      reporter.info("[" + done + "/" + queue.size() + "] " + busy.getFirst() + others + place);
      lastLine = now;
      interval = Math.min(LAST_INTERVAL_MILLIS, interval + interval / 4);
    }
  }

  RunSummary summary() {
    return new RunSummary(run, cached, upToDate, List.copyOf(messages));
  }
}
