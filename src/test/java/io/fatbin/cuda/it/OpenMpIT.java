package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Slow;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.Test;
import org.junit.experimental.categories.Category;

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

  private static final String WEIGHT =
      """
      #pragma omp declare target
      extern "C" long weight(int i) { return 2 * i; }
      #pragma omp end declare target
      """;

  private Sandbox program(Sandbox module) throws IOException {
    return module
        .pom(Pom.cuda("app", "openmp=true"))
        .source("main.c", MAIN)
        .source("weight.cpp", WEIGHT);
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
  public void regionOfOneThreadFindsWhatTheOptimizerCalls() throws IOException {
    app.pom(Pom.cuda("app", "openmp=true"))
        .source(
            "main.c",
            """
            #include <stdio.h>
            int main(void) {
              int x = 4;
            #pragma omp target map(x)
              x++;
              printf("%d", x);
            }
            """);
    for (String lto : List.of("lto=false", "lto=true")) {
      app.build(lto);
      assertEquals("5", app.run("app"));
    }
  }

  @Test
  public void ltoInlinesAFunctionOfAnotherModule() throws IOException {
    new Sandbox(root.resolve("lib"))
        .pom(Pom.cuda("lib", "openmp=true", "outputType=static"))
        .source("weight.cpp", WEIGHT);
    app.pom(Pom.cuda("app", "openmp=true").uses("lib")).source("main.c", MAIN);
    new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("lib", "app")).build("lto");

    assertEquals("9900", app.run("app"));
    String ptx = app.read("work/app/link-executable/openmp/sm_80.lto.ptx");
    assertContains(ptx, "_main_l8_kernel_environment", "__omp_rtl_device_environment");
    assertFalse(ptx, ptx.matches("(?s).*call[^;]*weight.*"));
  }

  @Test
  @Category(Slow.class)
  public void preamblesChangeNothing() throws IOException {
    String region =
        "void f%d(%s *p) {\n#pragma omp target map(p[:2])\n p[0] = std::sin(p[0] * p[1]);\n}\n";
    for (int i = 0; i < 3; i++) {
      app.source(
          "real" + i + ".cpp",
          "#include <cmath>\n#include <iostream>\n#include <omp.h>\n"
              + region.formatted(i, "float"));
      // This product is a call to a function that clang's wrapper of the header defines.
      app.source(
          "complex" + i + ".cpp",
          "#include <complex>\n" + region.formatted(i, "std::complex<double>"));
    }
    app.source("fence.h", "inline void fence() { asm volatile(\"\" ::: \"memory\"); }\n")
        .source(
            "asm.cpp",
            "#include <iostream>\n"
                + "#include \"fence.h\"\n"
                + "void g() {\n"
                + "#pragma omp target\n"
                + " fence();\n"
                + "}\n")
        .pom(Pom.cuda("app", "openmp=true", "outputType=static"));

    assertShortened(app.build("verbose").log(), "real1.cpp", 2);
    assertSameWithoutPreambles();
    assertSameWithoutPreambles("lto");
  }

  @Test
  public void devicePassesShareTheHostsUnlessASourceHasBeenSavedAgain() throws IOException {
    String viaDriver = "--offload-device-only";
    assertLacks(program(app).build("verbose").log(), viaDriver);

    // The host's IR is up to date, and names an inode that the source no longer has.
    Path copy = Files.copy(app.directory().resolve("src/main/cuda/main.c"), root.resolve("copy"));
    Files.move(copy, app.directory().resolve("src/main/cuda/main.c"), REPLACE_EXISTING);
    Sandbox.Run run = app.build("gpuArchs=80,90", "verbose", "explain");
    assertLacks(run.explained().toString(), "compile main.c for host");
    assertContains(run.log(), viaDriver);
    Map<String, String> mixed = app.results();
    assertLacks(app.clean().build("gpuArchs=80,90", "verbose", "cache=false").log(), viaDriver);
    assertEquals(app.results(), mixed);
  }

  @Test
  public void variableThatIsNamedAfterItsFileGoesThroughTheDriver() throws IOException {
    app.pom(Pom.cuda("app", "openmp=true"))
        .source(
            "main.c",
            """
            #include <stdio.h>
            static int linked = 4;
            #pragma omp declare target link(linked)
            int main(void) {
            #pragma omp target map(linked)
              linked++;
              printf("%d", linked);
            }
            """);
    assertContains(app.build("verbose").log(), "--offload-device-only");
    assertEquals("5", app.run("app"));
  }

  @Test
  public void buildIsTheSameInAnotherFolder() throws IOException {
    program(app).build();
    Sandbox other = program(new Sandbox(root.resolve("other")));
    other.build("cache=false");
    assertEquals(app.results(), other.results());
  }

  @Test
  public void deviceOnlyBuildNeedsNoFlagsForTheHost() throws IOException {
    app.pom(Pom.cuda("app", "openmp=true", "mode=device-only", "deviceArgs=-DFACTOR=2"))
        .source("weight.cpp", WEIGHT.replace("2 *", "FACTOR *"))
        .build();

    assertContains(app.read("work/app/device/weight.cpp.sm_80.ptx"), "weight");
  }

  @Test
  public void sideFilesStayInTheBuildFolder() throws IOException {
    program(app).build("compilerArgs=-fsave-optimization-record");

    assertContains(
        Disk.digests(app.output("work")).keySet().toString(), "main.c.sm_80.ll.opt.yaml");
    assertFalse(Files.exists(app.directory().resolve("-.opt.yaml")));
  }

  @Test
  public void undefinedSymbolOfAnotherSharedLibraryStillFailsTheLink() throws IOException {
    program(app).write("vendor/v.c", "void absent(void);\nvoid vendor(void) { absent(); }\n");
    app.tool("gcc", "-shared", "-fPIC", "vendor/v.c", "-o", "vendor/libv.so");

    assertContains(app.fail("libraries=vendor/libv.so"), "undefined reference to `absent'");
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
