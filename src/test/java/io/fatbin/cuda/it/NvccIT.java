package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.Test;

/** What is particular to nvcc as the compiler. The other scenarios run with it too. */
public class NvccIT extends Scenario {
  @Test
  public void onlySourcesThatNeedExtendedLambdasGetThem() throws IOException {
    String run = "template <class F> __global__ void run(F f) { f(); }\n";
    app.source("plain.cu", "#include \"gpu.h\"\n" + Sandbox.PROGRAM)
        .source(
            "gpu.h",
            "#define ON_GPU [=] __device__\n"
                + "#ifdef NEVER\n"
                + "auto unused = [] __device__ {};\n"
                + "#endif\n")
        .source(
            "macro.cu", "#include \"gpu.h\"\n" + run + "void go() { run<<<1, 1>>>(ON_GPU() {}); }")
        .source("asks.cu", "#define NAME \"asks.h\"\n#include NAME\nint has = HAS;")
        .source(
            "asks.h",
            "#ifdef __CUDACC_EXTENDED_LAMBDA__\n#define HAS 1\n#else\n#define HAS 0\n#endif\n")
        .source(
            "lambda.cu",
            run + "#define gpu __device__\nvoid start() { run<<<1, 1>>>([] gpu() {}); }");
    String log = app.build("compiler=nvcc", "verbose", "explain").log();
    assertLacks(log, "macro.cu for sm_80 ran a second time");
    List<String> flagged =
        Pattern.compile("cicc .*--extended-lambda.*/(\\w+\\.cu)\\.sm_80\\.ii")
            .matcher(log)
            .results()
            .map(each -> each.group(1))
            .sorted()
            .toList();
    assertEquals(List.of("asks.cu", "lambda.cu", "macro.cu"), flagged);
    assertContains(app.read("work/app/device/asks.cu.host.cpp"), "int has = 1");
  }

  private static final String NVCC = "compiler=nvcc";

  /** A PATH with all that the usual one has, but clang. */
  private Path pathWithoutClang() throws IOException {
    Path bin = root.resolve("bin");
    for (File program : new File("/usr/bin").listFiles((folder, name) -> !name.contains("clang"))) {
      Disk.link(bin.resolve(program.getName()), program.toPath());
    }
    return bin;
  }

  @Test
  public void registersWhatPlainNvccDoesAndStartsNoClang() throws IOException {
    app.variable("PATH", pathWithoutClang().toString())
        .source("helper.c", "int helper(void) { return 4; }")
        .source(
            "k.cu",
            """
            #include <cstdio>
            extern "C" int helper();
            __managed__ int managed;
            template <class F> __global__ void each(F f) { f(); }
            __global__ void plain() { managed++; }
            int main(int count, char **) {
              if (count > 1) each<<<1, 1>>>([=] __device__ { managed = count; });
              std::printf("%s %d", HOME, helper());
            }
            """)
        .configure("<defines><define>HOME=\"$HOME `id`\"</define></defines>");
    String log = app.build(NVCC, "verbose", "gpuArchs=80,90").log();
    assertLacks(log, "clang", "WARNING");
    assertEquals("$HOME `id` 4", app.run("app"));
    assertEquals(
        List.of("sm_80.cubin", "sm_80.ptx", "sm_90.cubin", "sm_90.ptx"), app.images("bin/app"));
    app.tool(
        Tools.nvcc(),
        "--extended-lambda",
        "-arch=sm_80",
        "-DHOME=0",
        "-c",
        "src/main/cuda/k.cu",
        "-o",
        "oracle.o");
    List<String> expected =
        app.registeredBy(
            List.of("oracle.o", app.output("work/app/host/helper.c.o"), Tools.staticRuntime()),
            "sm_80");
    assertContains(expected.toString(), "managed managed", "kernel _Z5plainv", "kernel _Z4each");
    assertEquals(expected, app.registered("app", "sm_80", "sm_90"));
    assertContains(app.read("work/app/host/k.cu.names"), "_Z5plainv", "managed");
  }

  @Test
  public void eachArchIsItsOwnJobAndAHostEditRunsNoPtxas() throws IOException {
    String text =
        "static __device__ int v;\n__global__ void k() { v++; }\nint main() { return N; }\n";
    app.source("k.cu", text.replace("N", "1"))
        .build(NVCC, "gpuArchs=80,90", "archArgs=sm_80=-DNEW");
    String edited =
        app.source("k.cu", text.replace("N", "2"))
            .build(NVCC, "gpuArchs=80,90", "archArgs=sm_80=-DNEW", "verbose")
            .log();
    assertContains(edited, "cicc");
    assertLacks(edited, "ptxas", "fatbinary");
    List<String> jobs =
        app.build(NVCC, "gpuArchs=80,90", "archArgs=sm_80=-DOLD", "explain").explained();
    assertEquals(List.of("compile k.cu for sm_80"), jobs);
  }

  @Test
  public void editToAKernelCompilesNoHostCodeAndEqualsACleanBuild() throws IOException {
    String text =
        """
        #include <cstdio>
        __global__ void k(int *p) { auto f = [] __device__ { return VALUE; }; *p = f(); }
        int main() { std::printf(R"(\n#if 0\nkept\n#endif\n)"); }
        """;
    app.source("k.cu", text.replace("VALUE", "1111")).build(NVCC);
    List<String> jobs =
        app.source("k.cu", text.replace("VALUE", "2222")).build(NVCC, "explain").explained();
    assertContains(jobs.toString(), "compile k.cu for host", "assemble k.cu for host");
    assertLacks(jobs.toString(), "lower");
    assertContains(app.tool(Tools.cuobjdump(), "-ptx", app.output("bin/app")), "2222");
    assertEquals("\n#if 0\nkept\n#endif\n", app.run("app"));
    Map<String, String> edited = app.results();
    assertContains(
        app.clean().build(NVCC, "cache=false", "explain").explained().toString(),
        "lower k.cu for host");
    assertEquals(app.results(), edited);
  }

  @Test
  public void objectIsTheSameAsFromOneRunOfGcc() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM).build(NVCC, "rdc");
    String apart = app.read("work/app/host/k.cu.o");
    // With a side file, GCC compiles and assembles at once.
    assertLacks(
        app.build(NVCC, "rdc", "hostArgs=-fstack-usage", "explain").explained().toString(),
        "assemble k.cu for host");
    assertEquals(apart, app.read("work/app/host/k.cu.o"));
    assertContains(app.build(NVCC, "hostArgs=-fprofile-use").log(), "k.cu.o.gcda");
  }

  @Test
  public void ltoInlinesAcrossSourcesAndKernelsLaunchKernels() throws IOException {
    app.source(
            "a.cu",
            "__device__ int far(int x) { return x * x + 3; }\n"
                + "__global__ void child(int *p) { *p = 1; }\n")
        .source(
            "b.cu",
            """
            __device__ int far(int);
            __global__ void child(int *);
            __global__ void parent(int *p) { *p = far(*p); child<<<1, 1>>>(p); }
            int main(int count, char **) { if (count > 1) parent<<<1, 1>>>(nullptr), child<<<1, 1>>>(nullptr); }
            """);
    String toolkit = "cudaPath=" + Tools.cuda12();
    app.build(NVCC, toolkit, "rdc");
    assertContains(app.deviceSymbols("bin/app"), "_Z3fari");
    assertContains(
        app.registered("app", "sm_80").toString(), "kernel _Z5childPi", "kernel _Z6parentPi");
    assertContains(
        app.build(NVCC, toolkit, "lto", "compilerArgs=--ftz=true -maxrregcount=40", "verbose")
            .log(),
        "-ftz=1",
        "-Xptxas=-maxrregcount=40");
    assertLacks(app.deviceSymbols("bin/app"), "_Z3fari");
    assertContains(
        app.registered("app", "sm_80").toString(), "kernel _Z5childPi", "kernel _Z6parentPi");
  }

  @Test
  public void archiveFromPlainNvccLinksWithEitherCompiler() throws IOException {
    app.write(
        "vendor/v.cu",
        "__device__ int vendor() { return 2; }\n"
            + "__global__ void theirs() {}\n"
            + "void start() { theirs<<<1, 1>>>(); }\n");
    app.tool(
        Tools.nvcc(),
        "-lib",
        "-rdc=true",
        "-gencode=arch=compute_80,code=sm_80",
        "-Xcompiler=-fPIC",
        "vendor/v.cu",
        "-o",
        "vendor/libv.a");
    app.configure("<rdc>true</rdc><libraries>vendor/libv.a</libraries>")
        .source(
            "k.cu",
            "__device__ int vendor();\n"
                + "void start();\n"
                + "__global__ void ours(int *p) { *p = vendor(); }\n"
                + "int main(int n, char **) { if (n > 1) start(); }\n");
    for (String compiler : List.of(NVCC, "compiler=clang")) {
      app.build(compiler);
      assertEquals(
          List.of("kernel _Z4oursPi", "kernel _Z6theirsv"), app.registered("app", "sm_80"));
      assertContains(
          app.fail(compiler, "gpuArchs=80,90"),
          "libv.a(",
          "has device code for sm_80, but none for sm_90");
    }
  }

  @Test
  public void errorsReadLikeClangs() throws IOException {
    String log =
        app.source("k.cu", "__global__ void k() {\n  int unused; nonsense();\n}\n")
            .fail(NVCC, "gpuArchs=80,90");
    assertContains(
        log,
        app.directory()
            + "/src/main/cuda/k.cu:2: error: identifier \"nonsense\" is undefined (host, sm_80,"
            + " sm_90)");
    assertEquals(log, 2, log.split("is undefined").length);
    assertContains(
        app.fail(NVCC, "compilerArgs=--no-such-flag"), "refuses a setting", "--no-such-flag");
    assertContains(app.fail(NVCC, "compilerArgs=-Xcudafe $(id)"), "compilerArgs cannot be '$(id)'");
  }

  @Test
  public void flagsFromACMakeFileMeanTheSameWithBoth() throws IOException {
    app.configure(
            """
            <compilerArgs>-std=c++20 --expt-relaxed-constexpr --extended-lambda --use_fast_math -lineinfo --threads 4
              -Xcompiler -DFROM_HOST=1,-Wall --default-stream per-thread -maxrregcount=24 -Xptxas=-v --fmad=false
              -Xcudafe --diag_suppress=177 -Wno-deprecated-gpu-targets -Werror cross-execution-space-call</compilerArgs>\
            """)
        .source("plain.c", "int plain;")
        .source(
            "k.cu",
            """
            static_assert(__cplusplus > 201703L && FROM_HOST);
            #ifndef __CUDACC_EXTENDED_LAMBDA__
            #error
            #endif
            __global__ void k(float *p) { p[0] = p[1] * p[2] + p[3]; p[4] = sinf(p[5]) / p[6]; }
            int main() { k<<<1, 1>>>(nullptr); }
            """);
    for (String compiler : List.of(NVCC, "compiler=clang")) {
      assertContains(app.build(compiler, "verbose").log(), "-maxrregcount=24", "registers");
      String ptx = app.read("work/app/device/k.cu.sm_80.ptx");
      assertContains(ptx, "sin.approx", "div.approx.ftz", ".loc");
      assertLacks(ptx, "fma.", app.directory().toString());
      assertContains(
          app.tool("nm", "-u", app.output("work/app/host/k.cu.o")).replace("__", ""),
          "cudaLaunchKernel_ptsz");
    }
  }

  @Test
  public void clangHasWhatNvccProvidesUnasked() throws IOException {
    app.source(
        "k.cu",
        """
        struct Shape { __device__ Shape() {} __device__ virtual int sides() = 0; };
        struct Square : Shape { __device__ int sides() override { return 4; } };
        __global__ void k(Shape **s, float4 *v, short *h, double *d) {
          *s = new Square;
          __stcg(v, __ldlu(v + 1));
          __stwt(h, 1);
          *d = nan("");
        }
        int main() { return min(1, 2u) - max(0.5, 1); }
        """);
    for (int clang : List.of(19, 22, 23)) {
      app.build(
          "compiler=clang",
          "clangPath=" + Tools.clang(clang),
          "compilerArgs=--extended-lambda",
          "optimization=" + (clang == 22 ? 0 : 3));
      assertContains(
          app.read("work/app/device/k.cu.sm_80.ptx"),
          "st.global.cg",
          "ld.global.lu",
          "st.global.wt");
      assertEquals("", app.run("app"));
    }
  }
}
