package io.fatbin.cuda.testkit;

import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.Before;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;

/** The base of the tests that run Maven: a temporary folder with one module in it. */
public abstract class Scenario {
  /** Whether this run of the scenarios is the one with nvcc as the compiler. */
  public static final boolean NVCC = Boolean.getBoolean("it.nvcc");

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  protected Path root;
  protected Sandbox app;

  @Before
  public void createModule() throws IOException {
    root = temporary.getRoot().toPath().toRealPath();
    app = new Sandbox(root.resolve("app"));
  }

  /** Asserts that a verbose log has so many passes of a source, each with a preamble. */
  protected static void assertShortened(String log, String source, int count) {
    List<String> passes =
        log.lines()
            .filter(line -> line.contains("/" + source + " -o ") && line.contains(" -MT "))
            .toList();
    assertEquals(log, count, passes.size());
    passes.forEach(pass -> Checks.assertContains(pass, "-include-pch"));
  }

  /** Asserts that the module comes out alike with and without preambles. */
  protected void assertSameWithoutPreambles(String... properties) throws IOException {
    app.build(properties);
    Map<String, String> with = app.results();
    List<String> plain = new ArrayList<>(List.of("preambles=false", "cache=false"));
    plain.addAll(List.of(properties));
    app.clean().build(plain.toArray(String[]::new));
    assertEquals(app.results(), with);
  }
}
