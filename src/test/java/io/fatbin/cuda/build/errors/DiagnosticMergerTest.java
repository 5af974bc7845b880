package io.fatbin.cuda.build.errors;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;

/** How the tools' messages are merged. */
public class DiagnosticMergerTest {
  private static final String SHARED =
      """
      In file included from /k.cu:1:
      /k.h:2:3: warning: odd [-Wodd]
          2 | odd
            | ^
      In file included from /k.cu:2:
      /other.h:1:1: note: see here
      """;

  private static RunSummary.Message message(String variant, String text, int code) {
    return new RunSummary.Message(new Label("compile", "k.cu", variant), text, code);
  }

  @Test
  public void eachDiagnosticStandsOnceWithItsNotesAndPasses() {
    List<DiagnosticMerger.Diagnostic> merged =
        DiagnosticMerger.merge(
            List.of(
                message(
                    "sm_120",
                    SHARED
                        + "/k.cu:9:1: error: bad\n"
                        + "1 warning and 1 error generated when compiling for sm_120.\n",
                    1),
                message("sm_80", SHARED + "1 warning generated when compiling for sm_80.\n", 0)),
            Path.of("/"));
    assertEquals(
        List.of(
            SHARED.strip().replace("[-Wodd]", "[-Wodd] (sm_80, sm_120)"),
            "/k.cu:9:1: error: bad (sm_120)"),
        merged.stream().map(DiagnosticMerger.Diagnostic::render).toList());
    assertEquals(
        List.of(false, true), merged.stream().map(DiagnosticMerger.Diagnostic::error).toList());
  }
}
