package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.Test;
import org.w3c.dom.Element;

/** The programs in src/test/cuda. */
public class NativeTestsIT extends Scenario {
  private Sandbox test(String name, String text) throws IOException {
    return app.write("src/test/cuda/" + name, text);
  }

  private Element report(String name) throws Exception {
    Path file =
        app.directory().resolve("target/surefire-reports/TEST-cuda." + name + ".native.xml");
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(file.toFile())
        .getDocumentElement();
  }

  private Element outcome(String name, String kind) throws Exception {
    return (Element) report(name).getElementsByTagName(kind).item(0);
  }

  @Test
  public void eachOutcomeIsReportedAsSurefireWould() throws Exception {
    app.source(
        "main.cu",
        "__global__ void k() {}\nint twice(int x) { return 2 * x; }\nint main() { return 9; }\n");
    test("helper.c", "int three(void) { return 3; }");
    test(
        "math/passes.cpp",
        "extern \"C\" int three(); int twice(int);\nint main() { return twice(three()) != 6; }");
    test("skips.c", "int main(void) { return 77; }");
    test(
        "fails.c",
        "#include <stdio.h>\nint main(void) { puts(\"<a> & \\033 ]]> \\xff\"); return 1; }");
    test("crashes.c", "int main(void) { __builtin_trap(); }");
    test("hangs.c", "#include <unistd.h>\nint main(void) { pause(); }");
    assertContains(
        app.fail("testTimeout=1"),
        "Tests run: 5, Failures: 1, Errors: 2, Skipped: 1",
        "Native tests failed: crashes, fails, hangs",
        "hangs was stopped after 1 s",
        "crashes was killed by signal");
    assertEquals("1", report("fails").getAttribute("failures"));
    assertContains(report("fails").getTextContent(), "<a> & ", "]]>");
    // Surefire's schema demands a type of a failure and an error, and allows none for a skip.
    assertEquals("exit", outcome("fails", "failure").getAttribute("type"));
    assertEquals("killed", outcome("hangs", "error").getAttribute("type"));
    assertFalse(outcome("skips", "skipped").hasAttribute("type"));
    assertEquals("0", report("math.passes").getAttribute("errors"));

    Sandbox.Run filtered = app.maven(true, "test", "test=PASS*,skips.c");
    assertContains(filtered.log(), "Tests run: 2, Failures: 0, Errors: 0, Skipped: 1");
    assertEquals(0, filtered.ran());
    assertEquals(4, Disk.files(app.directory().resolve("target/surefire-reports")).size());
    assertContains(app.maven(false, "test -Dtest=typo").log(), "No native test matches typo");
    assertLacks(app.maven(true, "test -DskipTests").log(), "Tests run");

    Disk.script(app.directory().resolve("launch"), "echo \"launched $1\"; exit 3");
    assertContains(
        app.maven(
                true,
                "test -Dmaven.test.failure.ignore",
                "test=passes",
                "testLauncher=./launch 'a b'")
            .log(),
        "exit code 3",
        "launched a b");
    Files.delete(app.directory().resolve("src/test/cuda/hangs.c"));
    app.maven(true, "test-compile");
    assertFalse(Files.exists(app.output("test/hangs")));
  }

  @Test
  public void testsLinkRelocatableCodeBesideMainAndTheirOwnDependencies() throws IOException {
    new Sandbox(root.resolve("frame"))
        .pom(Pom.cuda("frame", "outputType=static"))
        .source("main.c", "int check(void);\nint main(void) { return check(); }");
    app.pom(Pom.cuda("app", "rdc=true").uses("frame", "<type>cuda</type><scope>test</scope>"))
        .source("main.cu", "__device__ int f() { return 1; }\nint main() { return 9; }\n");
    test(
        "check.cu",
        "__device__ int f();\n"
            + "__global__ void k(int *p) { *p = f(); }\n"
            + "extern \"C\" int check() { return 0; }");
    Sandbox all = new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("frame", "app"));
    assertContains(all.maven(true, "test").log(), "app passed");
    assertEquals(List.of("sm_80.cubin"), app.images("test/app"));
  }
}
