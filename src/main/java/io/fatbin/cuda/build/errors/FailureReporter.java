package io.fatbin.cuda.build.errors;

import io.fatbin.cuda.driver.device.Demangler;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Reporter;
import io.fatbin.cuda.toolchain.Toolchain;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** Tells the user how a run went: the tools' messages, and for a failure its cause and remedy. */
public final class FailureReporter {
  private FailureReporter() {}

  /** Logs the messages of a run. Returns the error to end with, if a job failed. */
  public static Optional<BuildException> report(
      RunSummary summary, Project project, Optional<Toolchain> toolchain, Reporter reporter) {
    Path directory = project.directory();
    for (DiagnosticMerger.Diagnostic diagnostic :
        DiagnosticMerger.merge(summary.messages(), directory)) {
      String plain = diagnostic.render();
      String text = toolchain.isPresent() ? Demangler.apply(plain, toolchain.get()) : plain;
      if (diagnostic.error()) {
        reporter.error(text);
      } else if (diagnostic.warning()) {
        reporter.warnOnce(text);
      } else {
        reporter.infoOnce(text);
      }
    }
    Set<String> lines = new LinkedHashSet<>();
    for (RunSummary.Message failure : summary.failures()) {
      String advice = Remedies.of(failure, directory.resolve(project.buildDirectory()));
      Label job = failure.label();
      lines.add("Could not " + job.verb() + " " + job.subject() + ". " + advice);
    }
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(new BuildException(String.join("\n", lines)));
  }
}
