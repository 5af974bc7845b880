package io.fatbin.cuda.mojo;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Tools;
import org.junit.Test;

/** An IDE or a Maven daemon runs build after build with the same classes. */
public class DaemonTest extends Harness {
  @Test
  public void laterBuildInTheSameJvmSeesEditsAndSpeaksAgain() throws Exception {
    Disk.write(
        basedir().resolve("src/main/cuda/main.c"),
        "#include <stdio.h>\n#include \"h.h\"\nint main(void) { printf(\"%d\", VALUE + EXTRA); }");
    for (int build = 1; build <= 2; build++) {
      Disk.write(basedir().resolve("src/main/cuda/h.h"), "#define VALUE " + build);
      log.clear();
      mojo("link", "<defines>EXTRA=" + build + "0</defines>").execute();
      assertEquals(
          build + "" + build, Tools.run(basedir(), basedir().resolve("target/cuda/bin/app")));
      assertContains(log.get(0), "Using ");
    }
  }
}
