package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.Test;

/** OpenMP's target regions. */
public class OpenMpIT extends Scenario {
  private static final String MAIN =
      """
      #include <math.h>
      #include <stdio.h>
      #pragma omp declare target
      long weight(int);
      #pragma omp end declare target
      int main(void) {
        long sum = 0;
      #pragma omp target teams distribute parallel for reduction(+ : sum)
        for (int i = 0; i < 100; i++) sum += weight(i) + (int) sqrtf(i / 100);
        printf("%ld", sum);
      }
      """;

  private Sandbox program(Sandbox module) throws IOException {
    return module
        .pom(Pom.cuda("app", "openmp=true"))
        .source("main.c", MAIN)
        .source(
            "weight.cpp",
            "#pragma omp declare target\n"
                + "extern \"C\" long weight(int i) { return 2 * i; }\n"
                + "#pragma omp end declare target\n");
  }

  @Test
  public void programHoldsItsImageAndFallsBackToTheCpu() throws IOException {
    for (String tool : List.of("ptxas", "nvlink", "fatbinary")) {
      Disk.script(root.resolve("decoys/" + tool), "touch " + root.resolve("used") + "; exit 1");
    }
    program(app).firstOnPath(root.resolve("decoys")).source("k.cu", "__global__ void beside() {}");
    String[] settings = {"cudaPath=" + Tools.cuda12(), "rdc"};
    assertLacks(app.build(settings).log(), "WARNING");
    assertEquals("9900", app.run("app"));
    assertFalse(Files.exists(root.resolve("used")));
    app.tool("objcopy", "-O", "binary", "-j", ".omp_images", app.output("bin/app"), "image.cubin");
    String region = app.read("work/app/link-executable/openmp/linked.names").strip();
    assertContains(region, "__omp_offloading_", "_main_l8");
    assertContains(app.tool(Tools.cuobjdump(), "-elf", "image.cubin"), "sm=80", region);
    assertContains(app.deviceSymbols("bin/app"), "_Z6besidev");
    assertEquals(0, app.build(settings).ran());
    assertContains(
        app.maven(true, "cuda:phases", settings).log(),
        "(device-openmp, sm_80)",
        "clang-linker-wrapper");
  }

  @Test
  public void buildIsTheSameInAnotherFolder() throws IOException {
    program(app).build();
    Sandbox other = program(new Sandbox(root.resolve("other")));
    other.build("cache=false");
    assertEquals(app.results(), other.results());
  }

  @Test
  public void missingRuntimeIsNamed() throws IOException {
    assertContains(
        program(app).fail("clangPath=" + Tools.clang(23)),
        "has no OpenMP runtime",
        "libomp-19-dev");
    assertContains(app.fail("compiler=nvcc"), "only clang");
  }
}
