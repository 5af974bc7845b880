package io.fatbin.cuda.testkit;

import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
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
    root =
        getClass().isAnnotationPresent(ColdCache.class)
            ? temporary.getRoot().toPath().toRealPath()
            : WarmFolder.emptied();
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

  /**
   * Asserts that a build of the module as it stands comes out like a clean one without preambles.
   *
   * @return the verbose log of the first
   */
  protected String assertSameWithoutPreambles(String... properties) throws IOException {
    List<String> all = new ArrayList<>(List.of(properties));
    all.add("verbose");
    String log = app.build(all.toArray(String[]::new)).log();
    Map<String, String> with = app.results();
    all.addAll(List.of("preambles=false", "cache=false"));
    Checks.assertLacks(app.clean().build(all.toArray(String[]::new)).log(), "-pch");
    assertEquals(app.results(), with);
    return log;
  }

  /** The first group of each match in a log, sorted. */
  protected static List<String> sortedMatches(String log, String regex) {
    return Pattern.compile(regex).matcher(log).results().map(run -> run.group(1)).sorted().toList();
  }
}
