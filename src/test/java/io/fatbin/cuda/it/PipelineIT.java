package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assume.assumeTrue;

import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Modes, archs and compile settings, seen in what is built. */
public class PipelineIT extends Scenario {
  private List<String> work() throws IOException {
    // Nvcc's programs also leave generated sources.
    return Disk.digests(app.output("work/app")).keySet().stream()
        .filter(name -> !NVCC || !name.matches(".*\\.c(pp)?"))
        .toList();
  }

  @Test
  public void partialBuildsStopAtTheirDocumentedFilesAndPublishNothing() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM).build();

    app.build("mode=Host_Only");
    assertEquals(
        NVCC
            ? List.of(
                "device/k.cu.sm_80.ptx", "host/k.cu.o", "host/k.cu.s", "link-executable/link.rsp")
            : List.of("host/k.cu.o", "link-executable/link.rsp"),
        work());
    assertEquals(List.of(), app.registered("app"));
    assertFalse(Files.exists(app.directory().resolve("target/app-1.zip")));

    app.clean().build("mode=device-only");
    assertEquals(
        List.of("device/k.cu.fatbin", "device/k.cu.sm_80.cubin", "device/k.cu.sm_80.ptx"), work());

    app.clean().build("emit=assembly");
    assertEquals(List.of("device/k.cu.sm_80.ptx", "host/k.cu.s"), work());
    assertContains(app.read("work/app/host/k.cu.s"), "__device_stub__");
  }

  @Test
  public void archListGivesExactlyItsImages() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM).build("gpuArchs=75-real;8.0+PTX,sm_90a 12.0");
    assertEquals(
        List.of(
            "sm_120.cubin",
            "sm_120.ptx",
            "sm_75.cubin",
            "sm_80.cubin",
            "sm_80.ptx",
            "sm_90a.cubin",
            "sm_90a.ptx"),
        app.images("bin/app"));
  }

  @Test
  public void virtualArchGivesPtxAloneAndIsRefusedWithRdc() throws IOException {
    app.source(
            "k.cu",
            "static __constant__ float4 v[2];\nvoid *get() { return &v; }\n" + Sandbox.PROGRAM)
        .build("gpuArchs=compute_80");
    assertEquals(List.of("sm_80.ptx"), app.images("bin/app"));
    assertContains(app.fail("gpuArchs=compute_80", "rdc"), "PTX alone", "Use sm_80");
  }

  @Test
  public void flagsReachTheirPassesOnly() throws IOException {
    app.configure(
        "<hostArgs>-DH</hostArgs><deviceArgs>-DD</deviceArgs><archArgs><sm_90>-DHOPPER</sm_90></archArgs>"
            + "<ptxasArgs>-v</ptxasArgs><standard>20</standard><cStandard>c99</cStandard>");
    app.source("plain.c", "#if __STDC_VERSION__ != 199901L || !defined(H)\n#error\n#endif\n");
    app.source(
        "k.cu",
        """
        #if defined(H) == defined(__CUDA_ARCH__) || defined(D) != defined(__CUDA_ARCH__)
        #error
        #endif
        #if defined(HOPPER) != (__CUDA_ARCH__ == 900) || __cplusplus != 202002L
        #error
        #endif
        """
            + Sandbox.PROGRAM);
    assertContains(
        app.build("gpuArchs=80,90").log(), "Compiling entry function 'kernel(int*)' for 'sm_90'");
  }

  @Test
  public void fastMathApproximatesOnTheDeviceButReordersNothing() throws IOException {
    app.source(
            "k.cu",
            """
            #ifdef __FAST_MATH__
            #error
            #endif
            __global__ void k(float *p) { p[0] = p[1] / p[2]; p[3] = sqrtf(p[4]); p[5] = expf(p[6]); p[7] = sinf(p[8]); }
            __global__ void sum(float *p) { p[0] = (p[1] + 1e8f) - 1e8f; }
            int main() {}
            """)
        .build("fastMath");
    String ptx = app.read("work/app/device/k.cu.sm_80.ptx");
    assertContains(
        ptx,
        "div.approx.ftz.f32",
        "sqrt.approx.ftz.f32",
        "ex2.approx.ftz.f32",
        "sin.approx.ftz.f32",
        "0f4CBEBC20");
    assertLacks(ptx, "fma.");
  }

  @Test
  public void checkoutsInTwoFoldersGiveTheSameBytes() throws IOException {
    for (String[] settings :
        List.of(
            new String[] {"debug=lines", "cache=false"},
            new String[] {"debug=full", "rdc", "cache=false"})) {
      List<Map<String, String>> results = new ArrayList<>();
      for (String folder : List.of("one/app", "a longer name/app")) {
        Sandbox module =
            new Sandbox(root.resolve(folder))
                .configure("<includeDirectories>${project.basedir}/../common</includeDirectories>");
        module.write(
            "../common/check.cuh",
            "#pragma once\n"
                + "#include <cassert>\n"
                + "__device__ inline void check(int v) { assert(v); }\n");
        module
            .source(
                "k.cu",
                """
                #include "check.cuh"
                static __device__ int value;
                __global__ void k() { check(value); }
                int main(int count, char **) { assert(count); cudaMemcpyToSymbol(value, &count, 4); }
                """)
            .clean()
            .build(settings);
        assertEquals(2, module.registered("app", "sm_80").size());
        assertContains(module.read("work/app/device/k.cu.sm_80.ptx"), ".loc");
        results.add(module.results());
        results.getLast().keySet().removeIf(name -> name.contains("recorded"));
      }
      assertEquals(results.get(0), results.get(1));
    }
  }

  @Test
  @Category(ClangOnly.class)
  public void cuidDiffersBetweenModulesAndFollowsItsSetting() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM);
    String usual = cuid();
    assertEquals(usual, cuid());
    assertEquals("-cuid=abc", cuid("cuid=fixed:abc"));
    assertEquals("", cuid("cuid=none"));
    assertNotEquals(cuid("cuid=random"), cuid("cuid=random"));
    app.pom("other", "");
    assertNotEquals(usual, cuid("outputName=app"));
    assertContains(
        app.source("l.cu", "").fail("rdc", "cuid=fixed:abc"), "each source needs an ID of its own");
  }

  /** The one -cuid flag that all commands have. */
  private String cuid(String... properties) throws IOException {
    String log = app.maven(true, "cuda:phases -Dcuda.commands", properties).log();
    assertFalse(Files.exists(app.output("work")));
    return Pattern.compile(" (-cuid=\\w+)")
        .matcher(log)
        .results()
        .map(flag -> flag.group(1))
        .distinct()
        .collect(Collectors.joining(" and "));
  }

  @Test
  public void clangdAcceptsTheCompilationDatabase() throws IOException {
    app.configure("<defines>ANSWER=42</defines>").write("src/main/include/api.h", "int api();\n");
    app.source(
            "k.cu",
            "#include <api.h>\n"
                + "__global__ void k(int *out) { *out = ANSWER + threadIdx.x; }\n"
                + "int main() { k<<<1, 1>>>(nullptr); }\n")
        .build();
    assertContains(
        app.tool(
            Tools.clangd(),
            "--compile-commands-dir=target/cuda",
            "--tweaks=none",
            "--check=src/main/cuda/k.cu"),
        "Compile command from CDB",
        "All checks completed, 0 errors");
  }

  @Test
  public void examplesComputeOnTheGpu() throws IOException {
    assumeTrue("There is no GPU", Tools.hasGpu());
    for (String example : List.of("saxpy", "thrust", "rdc")) {
      app.build(
          "gpuArchs=native",
          "rdc=" + example.equals("rdc"),
          "sourceDirectory="
              + Path.of("src/it/example-" + example, "src/main/cuda").toAbsolutePath());
      assertContains(app.run("app"), ": correct");
    }
  }
}
