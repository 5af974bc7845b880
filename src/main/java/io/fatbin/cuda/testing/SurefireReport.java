package io.fatbin.cuda.testing;

import io.fatbin.cuda.support.EnumNames;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.codehaus.plexus.util.xml.PrettyPrintXMLWriter;
import org.codehaus.plexus.util.xml.XMLWriter;

/** A test program's results in the XML that Surefire writes and CI servers read. */
final class SurefireReport {
  /** What XML cannot hold, even escaped. */
  private static final Pattern ILLEGAL =
      Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\ufffe\\uffff]");

  private SurefireReport() {}

  static String of(String suite, List<TestResult> results) {
    StringWriter text = new StringWriter();
    XMLWriter xml = new PrettyPrintXMLWriter(text, "UTF-8", null);
    xml.startElement("testsuite");
    xml.addAttribute("name", legal(suite));
    xml.addAttribute(
        "time", Double.toString(results.stream().mapToLong(TestResult::millis).sum() / 1000.0));
    xml.addAttribute("tests", Integer.toString(results.size()));
    xml.addAttribute("errors", Long.toString(TestResult.count(results, TestResult.Status.ERROR)));
    xml.addAttribute(
        "skipped", Long.toString(TestResult.count(results, TestResult.Status.SKIPPED)));
    xml.addAttribute(
        "failures", Long.toString(TestResult.count(results, TestResult.Status.FAILED)));
    results.forEach(result -> write(xml, suite, result));
    xml.endElement();
    return text + "\n";
  }

  private static void write(XMLWriter xml, String suite, TestResult result) {
    xml.startElement("testcase");
    xml.addAttribute("name", legal(result.name()));
    xml.addAttribute("classname", legal(suite));
    xml.addAttribute("time", Double.toString(result.millis() / 1000.0));
    if (result.status() != TestResult.Status.PASSED) {
      xml.startElement(
          result.status() == TestResult.Status.FAILED ? "failure" : EnumNames.of(result.status()));
      xml.addAttribute("message", legal(result.problem()));
      if (result.isBad()) {
        // In place of an exception's class.
        xml.addAttribute("type", result.status() == TestResult.Status.FAILED ? "exit" : "killed");
      }
      xml.endElement();
    }
    xml.startElement("system-out");
    xml.writeText(legal(result.output()));
    xml.endElement();
    xml.endElement();
  }

  private static String legal(String text) {
    return ILLEGAL.matcher(text).replaceAll("\ufffd");
  }
}
