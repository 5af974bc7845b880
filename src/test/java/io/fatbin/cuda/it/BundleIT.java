package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.parsers.DocumentBuilderFactory;
import org.codehaus.plexus.util.FileUtils;
import org.junit.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** The zip that runs the native tests without the project, Maven or a toolkit. */
public class BundleIT extends Scenario {
  private static final String ZIP = "app-1-cuda-tests.zip";

  private Path bundle;

  private void test(String name, String text) throws IOException {
    app.write("src/test/cuda/" + name, text);
  }

  private void unpack() throws IOException {
    bundle = Files.move(app.unpack(ZIP), root.resolve("a bundle"));
  }

  private String run(int code, String... arguments) throws IOException {
    List<String> line = new ArrayList<>(List.of("env", "-i", bundle + "/run-tests"));
    line.addAll(List.of(arguments));
    ProcessRunner.Exit exit = new LocalProcesses().run(line, root, Map.of());
    assertEquals(exit.text(), code, exit.code());
    return exit.text();
  }

  /** Each report's elements, attributes and output, without the times. */
  private static Map<String, String> reports(Path folder) throws Exception {
    Map<String, String> reports = new TreeMap<>();
    for (Path file : Disk.files(folder)) {
      StringBuilder text = new StringBuilder();
      if (file.toString().endsWith(".xml")) {
        NodeList elements =
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(file.toFile())
                .getElementsByTagName("*");
        for (int i = 0; i < elements.getLength(); i++) {
          Element element = (Element) elements.item(i);
          element.removeAttribute("time");
          text.append('\n').append(element.getTagName());
          for (int j = 0; j < element.getAttributes().getLength(); j++) {
            text.append(' ').append(element.getAttributes().item(j));
          }
        }
        // The goal marks the bytes that XML cannot hold, and the script leaves them out.
        String output = elements.item(elements.getLength() - 1).getTextContent();
        text.append(output.replace("\ufffd", ""));
      }
      reports.put(file.getFileName().toString(), text.toString());
    }
    return reports;
  }

  @Test
  public void runsAndReportsAsTheGoalDoes() throws Exception {
    app.pom(Pom.cuda("app", "testTimeout=1", "testLauncher=./launch \"it's \\$HOME `x`\""))
        .source("main.c", "int main(void) { return 9; }");
    Disk.script(app.directory().resolve("launch"), "echo \"launched $1\"; shift; exec \"$@\"");
    test("math/passes.c", "int main(void) { return 0; }");
    test("skips & waits.c", "int main(void) { return 77; }");
    test(
        "fails.c",
        "#include <stdio.h>\n"
            + "int main(void) { puts(\"<a> & \\033 ]]> \\xff \\xc3\\xa9 \\xef\\xbf\\xbf\"); return"
            + " 1; }");
    test("crashes.c", "int main(void) { __builtin_trap(); }");
    test("hangs.c", "#include <unistd.h>\nint main(void) { fork(); pause(); }");
    String totals = "Tests run: 5, Failures: 1, Errors: 2, Skipped: 1";
    assertContains(
        app.maven(true, "test cuda:test-bundle -Dmaven.test.failure.ignore").log(), totals);
    unpack();
    assertContains(run(1), totals, "hangs was stopped after 1 s", "launched it's", "$HOME `x`");
    assertEquals(
        reports(app.directory().resolve("target/surefire-reports")),
        reports(root.resolve("surefire-reports")));
    assertEquals(
        0,
        ProcessHandle.allProcesses()
            .filter(each -> each.info().command().orElse("").startsWith(bundle.toString()))
            .count());

    assertContains(run(0, "--test", "PASS*, sk?ps*.c"), "Tests run: 2, Failures: 0");
    assertEquals(4, Disk.files(root.resolve("surefire-reports")).size());
    assertContains(run(0, "--test=**/passes", "--reports=other"), "Tests run: 1,");
    assertEquals(2, Disk.files(root.resolve("other")).size());
    assertContains(run(1, "--no-skips", "--test", "skips*"), "Failures: 1, Errors: 0, Skipped: 0");
    assertLacks(run(1, "--test", "fails", "--"), "launched");
    assertContains(run(0, "--test", "fails", "--", "echo", "a  b"), "fails passed");
    assertContains(run(2, "--test", "m*s"), "no test matches m*s", "math/passes");
    assertContains(run(2, "--", "absent"), "the launcher absent is no program");
    assertContains(run(2, "--timeout", "soon"), "a number of seconds");
    assertContains(run(2, "--tset"), "no option --tset");
  }

  @Test
  public void holdsAllThatTheTestsNeed() throws IOException {
    Path vendor = root.resolve("vendor");
    Disk.write(vendor.resolve("inner.c"), "int inner(void) { return 40; }");
    Disk.write(vendor.resolve("outer.c"), "int inner(void); int outer(void) { return inner(); }");
    Tools.run(vendor, "gcc", "-shared", "inner.c", "-o", "libinner.so");
    Tools.run(
        vendor,
        "gcc",
        "-shared",
        "outer.c",
        "-o",
        "libouter.so",
        "-L.",
        "-linner",
        "-Wl,-R,$ORIGIN");
    new Sandbox(root.resolve("base"))
        .pom(Pom.cuda("base", "outputType=shared"))
        .source("base.c", "int base(void) { return 2; }");
    app.pom(
            Pom.cuda("app", "cudaRuntime=shared", "testLibraries=outer")
                .set("libraryDirectories=" + vendor)
                .uses("base"))
        .source("main.cu", Sandbox.PROGRAM)
        .write("src/test/resources/answer", "42");
    test(
        "sum.cpp",
        """
        #include <fstream>
        extern "C" int outer(), base();
        int main() {
          int answer = 0;
          std::ifstream("src/test/resources/answer") >> answer;
          return outer() + base() != answer;
        }
        """);
    Sandbox all = new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("base", "app"));
    String goals = "compile io.fatbin:cuda-maven-plugin:" + System.getProperty("it.version");
    assertContains(all.maven(true, goals + ":test-bundle").log(), "There is no test bundle");
    assertEquals(0, all.maven(true, goals + ":test-bundle").ran());
    app.write("src/test/resources/more", "");
    assertEquals(1, all.maven(true, goals + ":test-bundle").ran());
    assertLacks(app.zipEntries(ZIP).toString(), "libc.so", "libm.so", "ld-linux");
    unpack();
    for (String folder : List.of("app", "base", "vendor", "cache")) {
      FileUtils.deleteDirectory(root.resolve(folder).toFile());
    }
    assertContains(run(0), "sum passed");
    run(0, "--", "ldd");
    String loaded = Files.readString(root.resolve("surefire-reports/cuda.sum.native.txt"));
    assertContains(loaded, "a bundle/lib/libcudart.so", "a bundle/lib/libstdc++.so");
  }
}
