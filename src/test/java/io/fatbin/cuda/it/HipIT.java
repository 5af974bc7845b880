package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.codehaus.plexus.util.FileUtils;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** HIP, with Debian's runtime. */
public class HipIT extends Scenario {
  private static final String MAIN =
      """
      #include <hip/hip_runtime.h>
      #include <cstdio>
      static __device__ int local;
      __device__ int far();
      __global__ void kernel(float *p) { *p = sinf(*p) + local + FAR; }
      int main() {
        int gpus = 0;
        if (hipGetDeviceCount(&gpus) == hipSuccess && gpus > 0) (void) hipMemcpyToSymbol(local, &gpus, 4);
        std::printf("started");
      }
      """;

  private Sandbox hip(Sandbox module, Pom pom) throws IOException {
    return module
        .variable("HIP_DEVICE_LIB_PATH", Tools.rocmDeviceLibraries().toString())
        .pom(pom.set("gpuArchs=GFX90A, gfx900", "rocmPath=/usr"));
  }

  /** Asserts that clang's own bundler finds a code object with the kernel for each arch. */
  private void assertBundles(String binary) throws IOException {
    app.tool("objcopy", "-O", "binary", "-j", ".hip_fatbin", app.output(binary), "bundle");
    for (String arch : List.of("gfx900", "gfx90a")) {
      app.tool(
          Tools.bundler(),
          "--unbundle",
          "--type=o",
          "--input=bundle",
          "--output=code",
          "--targets=hipv4-amdgcn-amd-amdhsa--" + arch);
      assertContains(app.tool("readelf", "-hsW", "code"), "_Z6kernelPf.kd", arch);
    }
  }

  @Test
  public void programStartsAndHoldsBothCodeObjects() throws IOException {
    hip(app, Pom.cuda("app")).source("main.hip", MAIN.replace("FAR", "1"));
    assertLacks(app.build().log(), "WARNING");
    assertEquals("started", app.run("app"));
    assertBundles("bin/app");
    assertContains(app.read("work/app/host/main.hip.names"), "_Z6kernelPf");
    assertEquals(0, app.build().ran());
    assertContains(
        app.maven(true, "cuda:phases").log(),
        "(device-hip, gfx90a)",
        "hip-fatbin",
        "amdgcn-amd-amdhsa:gfx900");
    assertContains(app.maven(true, "cuda:doctor").log(), "ROCm 5", "Trial:     built");
  }

  @Test
  @Category(Slow.class)
  public void preamblesChangeNothingAndCuSourcesNeedNoInclude() throws IOException {
    hip(app, Pom.cuda("app", "outputType=static"));
    for (int i = 0; i < 3; i++) {
      app.source(i + ".hip", "#include <cassert>\n" + MAIN.replace("FAR", i + "; assert(*p)"))
          .source(i + ".cu", "__global__ void k(int *p) { p[threadIdx.x] = " + i + "; }");
    }
    app.source(
        "virtual.hip",
        """
        #include <cassert>
        #include <hip/hip_runtime.h>
        struct Base { __device__ virtual int pure() = 0; __device__ virtual int gone() = delete; };
        struct Own : Base { __device__ int pure() override { return 1; } };
        __global__ void make(Base **p) { assert(p); *p = new (*p) Own; }
        """);

    assertShortened(app.build("verbose").log(), "1.hip", 3);
    Sandbox copy = hip(new Sandbox(root.resolve("copy")), Pom.cuda("app", "outputType=static"));
    FileUtils.copyDirectoryStructure(
        app.directory().resolve("src").toFile(), copy.directory().resolve("src").toFile());
    copy.build("preambles=false", "cache=false");
    assertEquals(copy.results(), app.results());
    assertSameWithoutPreambles("rdc", "gpuArchs=gfx900");
  }

  @Test
  public void relocatableCodeLinksAcrossModulesAndNamesAgree() throws IOException {
    hip(new Sandbox(root.resolve("lib")), Pom.cuda("lib", "outputType=static", "rdc=true"))
        .source("far.cu", "__device__ int far() { return 7; }");
    hip(app, Pom.cuda("app", "rdc=true").uses("lib"))
        .source("main.hip", MAIN.replace("FAR", "far()"));
    Sandbox all = hip(new Sandbox(root).cache(root.resolve("cache")), Pom.reactor("lib", "app"));
    all.build();
    assertEquals("started", app.run("app"));
    assertBundles("bin/app");

    hip(app, Pom.cuda("app", "rdc=true"))
        .source("main.hip", MAIN.replace("FAR", "1"))
        .clean()
        .build("mode=host-only");
    Matcher name =
        Pattern.compile("_ZL5local\\.static\\.\\w+").matcher(app.read("work/app/host/main.hip.o"));
    assertTrue(name.find());
    app.clean().build("mode=device-only");
    assertContains(app.read("work/app/device/main.hip.gfx900.ll"), name.group());
  }

  /** Plain clang gives these another order in nearly every run. */
  @Test
  public void variablesHaveTheSameOrderInEveryRun() throws IOException {
    StringBuilder text =
        new StringBuilder(
            "template <int N> __device__ int each = N;\nvoid use(const void *, ...);\n");
    for (int i = 0; i < 8; i++) {
      text.append(
          """
          static __device__ int f#() { return #; }
          static __device__ int (*p#)() = f#;
          static __constant__ const char *s# = "text #";
          void use#() { use(&p#, &s#, &each<#>); }
          """
              .replace("#", Integer.toString(i)));
    }
    hip(app, Pom.cuda("app", "outputType=static")).source("k.cu", text.toString());

    assertSameWithoutPreambles("gpuArchs=gfx900");
    assertSameWithoutPreambles("gpuArchs=gfx900", "rdc", "optimization=0");
  }

  @Test
  public void whatIsMissingIsNamed() throws IOException {
    app.source("main.hip", MAIN.replace("FAR", "far()"));
    assertContains(app.fail(), "are HIP", "gfx90a");
    hip(app, Pom.cuda("app"));
    assertContains(app.fail("rocmPath=" + root), "there is no ROCm", "rocmPath");
    assertContains(app.fail("gpuArchs=gfx900,sm_80"), "either AMD's archs");
    assertContains(app.fail(), "needs rdc=true");
    Disk.link(root.resolve("rocm/include/hip"), Path.of("/usr/include/hip"));
    Files.createDirectories(root.resolve("rocm/lib"));
    assertContains(
        app.source("main.hip", MAIN.replace("FAR", "1")).fail("rocmPath=" + root.resolve("rocm")),
        "has no libamdhip64.so");
  }
}
