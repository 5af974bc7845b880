package io.fatbin.cuda.testing;

import io.fatbin.cuda.support.EnumNames;
import java.io.StringWriter;
import java.util.regex.Pattern;
import org.codehaus.plexus.util.xml.PrettyPrintXMLWriter;
import org.codehaus.plexus.util.xml.XMLWriter;

/** A test's result in the XML that Surefire writes and CI servers read. */
final class SurefireReport {
  /** What XML cannot hold, even escaped. */
  private static final Pattern ILLEGAL =
      Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\ufffe\\uffff]");

  private SurefireReport() {}

  static String of(String suite, TestResult result) {
    StringWriter text = new StringWriter();
    XMLWriter xml = new PrettyPrintXMLWriter(text, "UTF-8", null);
    String seconds = Double.toString(result.millis() / 1000.0);
    xml.startElement("testsuite");
    xml.addAttribute("name", legal(suite));
    xml.addAttribute("time", seconds);
    xml.addAttribute("tests", "1");
    xml.addAttribute("errors", result.status() == TestResult.Status.ERROR ? "1" : "0");
    xml.addAttribute("skipped", result.status() == TestResult.Status.SKIPPED ? "1" : "0");
    xml.addAttribute("failures", result.status() == TestResult.Status.FAILED ? "1" : "0");
    xml.startElement("testcase");
    xml.addAttribute("name", legal(result.name()));
    xml.addAttribute("classname", legal(suite));
    xml.addAttribute("time", seconds);
    if (result.status() != TestResult.Status.PASSED) {
      xml.startElement(
          result.status() == TestResult.Status.FAILED ? "failure" : EnumNames.of(result.status()));
      xml.addAttribute("message", result.problem());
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
    xml.endElement();
    return text + "\n";
  }

  private static String legal(String text) {
    return ILLEGAL.matcher(text).replaceAll("\ufffd");
  }
}
