package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.After;
import org.junit.Test;

/** The goal that builds again after each edit. */
public class WatchIT extends Scenario {
  private static final String IDLE = ". Watching for changes";

  private Process maven;
  private int read;

  private void watch(Sandbox where, String... properties) throws IOException {
    maven =
        new ProcessBuilder(
                where.line(
                    "io.fatbin:cuda-maven-plugin:" + System.getProperty("it.version") + ":watch",
                    properties))
            .directory(where.directory().toFile())
            .redirectErrorStream(true)
            .redirectOutput(root.resolve("log").toFile())
            .start();
  }

  @After
  public void stop() throws InterruptedException {
    maven.destroy();
    maven.waitFor();
  }

  /** Waits for a text, and returns what the log has gained up to there. */
  private String await(String text) throws Exception {
    for (int i = 0; ; i++) {
      String log = Files.readString(root.resolve("log")).substring(read);
      int at = log.indexOf(text);
      if (at >= 0) {
        read += at + text.length();
        return log.substring(0, at);
      }
      assertTrue("No '" + text + "' in: " + log, maven.isAlive() && i < 3000);
      Thread.sleep(20);
    }
  }

  @Test
  public void editsErrorsAndNewFilesAreFollowedAndGiveACleanBuildsBytes() throws Exception {
    app.source("value.h", "#define VALUE 1\n")
        .source(
            "main.cu",
            "#include <cstdio>\n"
                + "#include \"value.h\"\n"
                + "__global__ void k(int *p) { *p = VALUE; }\n"
                + "int main() { printf(\"%d\", VALUE); }")
        .write(
            "src/test/cuda/check.cpp", "#include \"value.h\"\nint main() { return VALUE == 2; }");
    watch(app, "test=*");
    assertContains(await("Built" + IDLE), "check passed");
    app.source("value.h", "#include \"later.h\"\n");
    assertContains(await("Failed" + IDLE), "later.h");
    app.write("src/main/include/later.h", "#define VALUE 2\n");
    assertContains(await("Failed" + IDLE), "Native tests failed: check");
    app.write("src/main/include/later.h", "#define VALUE 3\n");
    await("Built" + IDLE);
    assertEquals("3", app.run("app"));

    app.source(".main.cu.swp", "").source("notes.txt", "");
    Thread.sleep(300);
    app.configure("<verbose>false</verbose>");
    assertLacks(await("pom.xml has changed"), "jobs:");
    app.source("more.c", "int more;");
    await("Built" + IDLE);
    Map<String, String> watched = app.results();
    stop();
    app.clean().maven(true, "test-compile cuda:link", "cache=false");
    assertEquals(app.results(), watched);
  }

  @Test
  public void editStopsTheCompileThatItHasMadeUseless() throws Exception {
    Path hangs = root.resolve("hangs");
    Path compiler =
        Disk.script(
            root.resolve("clang++"),
            "case \"$*\" in *main.c*) grep -q slow src/main/cuda/main.c && echo $$ > "
                + hangs
                + " && exec sleep 600;; esac\nexec "
                + Tools.clang(22)
                + " \"$@\"");
    app.source("main.c", "int slow;");
    watch(app, "clangPath=" + compiler);
    while (!Files.exists(hangs) || Files.size(hangs) == 0) {
      assertTrue(maven.isAlive());
      Thread.sleep(20);
    }
    app.source("main.c", "int main(void) {}");
    assertLacks(await("Built" + IDLE), "ERROR");
    assertFalse(Files.exists(Path.of("/proc", Files.readString(hangs).strip())));
  }

  @Test
  public void editToALibraryReachesTheModulesThatUseIt() throws Exception {
    Sandbox library =
        new Sandbox(root.resolve("lib"))
            .pom(Pom.cuda("lib", "outputType=static"))
            .write("src/main/include/lib.h", "#define FACTOR 1\nint get(void);")
            .source("lib.c", "int get(void) { return 2; }");
    app.pom(Pom.cuda("app").uses("lib"))
        .source(
            "main.c",
            "#include <lib.h>\n"
                + "#include <stdio.h>\n"
                + "int main(void) { printf(\"%d\", FACTOR * get()); }");
    Pom parent = Pom.reactor("lib", "app");
    watch(new Sandbox(root).cache(root.resolve("cache")).pom(parent));
    await("Built" + IDLE);
    library.source("lib.c", "int get(void) { return 3; }");
    await("Built" + IDLE);
    assertEquals("3", app.run("app"));
    library.write("src/main/include/lib.h", "#define FACTOR 5\nint get(void);");
    await("Built" + IDLE);
    assertEquals("15", app.run("app"));
  }
}
