package io.fatbin.cuda.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.codehaus.plexus.util.xml.Xpp3DomBuilder;
import org.codehaus.plexus.util.xml.pull.XmlPullParserException;

/**
 * Reads the JUnit XML that a test framework writes. GoogleTest and Catch2 write one when they find
 * the variables that Bazel gives its tests, whoever has the main function.
 */
final class FrameworkReport {
  private FrameworkReport() {}

  /** The variables that ask for a report in a file. */
  static Map<String, String> request(Path file) {
    return Map.of("XML_OUTPUT_FILE", file.toString(), "BAZEL_TEST", "1", "GTEST_OUTPUT", "");
  }

  /** The cases in a report; none if the program has written none, or only a part. */
  static List<TestResult> read(Path file) throws IOException {
    List<TestResult> cases = new ArrayList<>();
    try {
      if (Files.exists(file) && Files.size(file) > 0) {
        collect(
            Xpp3DomBuilder.build(new StringReader(new String(Files.readAllBytes(file), UTF_8))),
            cases);
      }
      return cases;
    } catch (XmlPullParserException | EOFException _) {
      return new ArrayList<>();
    }
  }

  private static void collect(Xpp3Dom element, List<TestResult> cases) {
    if (element.getName().equals("testcase")) {
      cases.add(result(element));
    }
    for (Xpp3Dom child : element.getChildren()) {
      collect(child, cases);
    }
  }

  private static TestResult result(Xpp3Dom test) {
    // Catch2's class is PROGRAM.global for a case that has no fixture.
    String suite = attribute(test, "classname");
    String name =
        (suite.isEmpty() || suite.endsWith(".global") ? "" : suite + ".") + attribute(test, "name");
    String seconds = attribute(test, "time");
    long millis =
        seconds.matches("\\d+\\.?\\d*") ? Math.round(Double.parseDouble(seconds) * 1000) : 0;
    Map<String, TestResult.Status> outcomes = new LinkedHashMap<>();
    outcomes.put("error", TestResult.Status.ERROR);
    outcomes.put("failure", TestResult.Status.FAILED);
    outcomes.put("skipped", TestResult.Status.SKIPPED);
    for (Map.Entry<String, TestResult.Status> outcome : outcomes.entrySet()) {
      List<String> messages =
          Stream.of(test.getChildren(outcome.getKey()))
              .map(each -> Objects.requireNonNullElse(each.getValue(), attribute(each, "message")))
              .toList();
      if (!messages.isEmpty()) {
        return new TestResult(name, outcome.getValue(), String.join("\n", messages), "", millis);
      }
    }
    boolean disabled = attribute(test, "status").equals("notrun");
    return new TestResult(
        name, disabled ? TestResult.Status.SKIPPED : TestResult.Status.PASSED, "", "", millis);
  }

  private static String attribute(Xpp3Dom element, String name) {
    return Objects.requireNonNullElse(element.getAttribute(name), "");
  }
}
