package io.fatbin.cuda.build.errors;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.testkit.Heard;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The remedy that a failure gets. */
public class FailureReporterTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private final Heard heard = new Heard();

  private static RunSummary.Message job(String verb, String text, int exitCode) {
    return new RunSummary.Message(new Label(verb, "k.cu", ""), text, exitCode);
  }

  private Optional<String> report(RunSummary.Message... jobs) {
    Project project = new Project("g:app", temporary.getRoot().toPath(), Path.of("."));
    return FailureReporter.report(
            new RunSummary(jobs.length, 0, 0, List.of(jobs)), project, Optional.empty(), heard)
        .map(Throwable::getMessage);
  }

  @Test
  public void toolsMessageLeadsToItsRemedy() {
    String[][] cases = {
      {"compile", "k.cu:1:10: fatal error: 'a.h' file not found", "includeDirectories"},
      {"compile", "k.cu:1:10: fatal error: a.h: No such file or directory", "includeDirectories"},
      {"compile", "k.cu:2:3: error: expected ';'", "Mend the source"},
      {"assemble", "ptxas fatal   : Unresolved extern function '_Z1fv'", "rdc=true"},
      {"assemble", "error   : Feature 'wgmma' not supported on .target 'sm_80'", "gpuArchs"},
      {"device-link", "nvlink error   : Undefined reference to '_Z1fv'", "built with rdc=true"},
      {"link", "ld: cannot find -lcuda: No such file or directory", "driver stubs"},
      {"link", "ld.lld: error: unable to find library -lcudart", "Check the name in libraries"},
      {"link", "(.text+0x1b): undefined reference to `main'", "needs a main function"},
      {"link", "ld.lld: error: undefined symbol: mainLoop()", "name its library in libraries"},
      {"link", "ld.lld: error: duplicate symbol: main", "its own execution"},
      {"compile", "error: IO failure on output stream: No space left on device", "disk is full"},
      {"link", "", "exit code 1"}
    };
    for (String[] each : cases) {
      assertContains(
          report(job(each[0], each[1], 1)).orElseThrow(),
          "Could not " + each[0] + " k.cu.",
          each[2]);
    }
  }

  @Test
  public void killedToolIsBlamedOnMemoryAndNotOnTheSource() {
    RunSummary.Message killed = job("compile", "k.cu:1:1: warning: odd", 137);
    assertContains(report(killed).orElseThrow(), "memory ran out", "-Dcuda.jobs=1");
    assertFalse(Remedies.isLasting(killed));
    assertTrue(Remedies.isLasting(job("compile", "k.cu:2:3: error: bad", 1)));
  }

  @Test
  public void warningIsLoggedAndFailsNothing() {
    assertEquals(Optional.empty(), report(job("compile", "k.cu:1:1: warning: odd\n", 0)));
    assertContains(heard.toString(), "WARNING ", "k.cu:1:1: warning: odd");
  }
}
