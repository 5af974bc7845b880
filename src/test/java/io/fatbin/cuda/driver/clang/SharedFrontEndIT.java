package io.fatbin.cuda.driver.clang;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.driver.arch.ArchTests;
import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Declarations;
import io.fatbin.cuda.testkit.Macros;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Archs share a front end only where each would get the same from its own. */
@ColdCache
@Category(ClangOnly.class)
public class SharedFrontEndIT extends Scenario {
  private static final String CLANG = "clangPath=" + System.getProperty("it.clang", "clang++-22");
  private static final String TOOLKIT = "cudaPath=" + System.getProperty("it.cudaPath", "");

  /** The archs for which clang has read a source. */
  private static List<String> parsed(String log, String source) {
    return sortedMatches(
        log, "(?m)--cuda-device-only --cuda-gpu-arch=sm_(\\w+) .*/" + source + " -o ");
  }

  @Test
  public void eachSourceIsParsedOnceForTheArchsThatItCannotTellApart() throws IOException {
    String kernel = "__global__ void %s(int *p, float2 *v) { %s; }\n";
    app.pom(
            Pom.cuda(
                "app",
                "outputType=static",
                "gpuArchs=75,80,90,120",
                "compilerArgs=-w",
                CLANG,
                TOOLKIT))
        .source(
            "side.cu",
            "#include <vector>\n#include <cuda_fp16.h>\n#if __CUDA_ARCH__ >= 600\n"
                + kernel.formatted("side", "atomicAdd(&v->x, sinf(v->y))")
                + "#else\n__global__ void side(int *, float2 *) {}\n#endif\n")
        .write(
            "src/main/cuda/tile.h",
            "#if __CUDA_ARCH__ >= 900\n#define TILE 9\n#else\n#define TILE 8\n#endif\n")
        .source(
            "hidden.cu",
            "#define NAME \"tile.h\"\n#include NAME\n" + kernel.formatted("hidden", "*p = TILE"))
        .source(
            "value.cu",
            "#ifndef __CUDA_ARCH__\n#define ARCH 0\n#else\n#define ARCH __CUDA_ARCH__\n#endif\n"
                + kernel.formatted("value", "*p = ARCH"))
        .source(
            "bounds.cu",
            "#define B 64, 1, 2\n" + kernel.formatted("__launch_bounds__(B) bounds", "*p = 1"))
        .source("two.cu", kernel.formatted("__launch_bounds__(64, 2) two", "*p = 1"))
        .source(
            "raw.cu", kernel.formatted("__attribute__((launch_bounds(64, 1, 2))) raw", "*p = 1"))
        .source(
            "dpx.cu",
            "#define CALL(f) __v##f\n"
                + kernel.formatted("dpx", "*p = CALL(imax_s32_relu)(p[1], p[2])"))
        .source(
            "own.cu",
            "template <class T> __device__ T atomicAdd(T *p, T v) { return *p = v; }\n"
                + kernel.formatted("own", "atomicAdd(v, v[1])"))
        .source(
            "quoted.cu",
            "#include <assert.h>\n#define CHECK(x) assert(x)\n#ifdef __CUDA_ARCH__\n"
                + kernel.formatted("quoted", "CHECK(__CUDA_ARCH__ >= 700 && *p)")
                + "#endif\n")
        .source(
            "code.cu",
            "#ifdef __CUDA_ARCH__\n"
                + kernel.formatted("code", "*p = (__CUDA_ARCH__ >= 900) ? 9 : 8")
                + "#endif\n")
        .source(
            "target.cu",
            "#include <nv/target>\n"
                + kernel.formatted("target", "NV_IF_TARGET(NV_PROVIDES_SM_80, (*p = 1;))"));
    String log = assertSameWithoutPreambles();
    assertEquals(List.of("75"), parsed(log, "side.cu"));
    assertEquals(List.of("75"), parsed(log, "two.cu"));
    assertEquals(List.of("75", "90"), parsed(log, "hidden.cu"));
    assertEquals(List.of("75", "90"), parsed(log, "code.cu"));
    assertEquals(List.of("75", "80"), parsed(log, "target.cu"));
    assertEquals(List.of("120", "75", "80", "90"), parsed(log, "value.cu"));
    assertEquals(List.of("75", "80", "90"), parsed(log, "dpx.cu"));
    assertContains(app.read("work/app/device/bounds.cu.sm_90.ptx"), ".maxclusterrank 2");
    assertContains(app.read("work/app/device/own.cu.sm_90.ptx"), "add.v2.f32");
  }

  @Test
  public void archWithFlagsOrFeaturesOfItsOwnHasItsOwnFrontEnd() throws IOException {
    app.pom(
            Pom.cuda(
                "app",
                "gpuArchs=80,86,89,90a",
                "archArgs=sm_86=-DMORE",
                "lto=true",
                "debug=lines",
                CLANG,
                TOOLKIT))
        .source("k.cu", "#warning once\n" + Sandbox.PROGRAM);
    String log = assertSameWithoutPreambles();
    assertEquals(List.of("80", "86", "90a"), parsed(log, "k.cu"));
    assertContains(log, "sm_80, sm_86, sm_89, sm_90a)");
  }

  /** LLVM keeps names, constants and counters from one input to the next. */
  @Test
  public void sourcesThatShareARunOfTheBackEndGetTheSamePtx() throws IOException {
    app.pom(
        Pom.cuda(
            "app", "outputType=static", "gpuArchs=80,90", "jobs=1", "debug=lines", CLANG, TOOLKIT));
    for (int i = 0; i < 3; i++) {
      app.source(
          i + ".cu",
          """
          namespace { struct Same { int a[# + 1]; float b; }; }
          static __device__ __noinline__ float get(Same s) { return s.a[#] * s.b; }
          __global__ void __launch_bounds__(32 << #) k#(Same *s, float (*f)(Same)) {
            asm volatile("{ .reg .b32 r%=; } // \u00e9" ::);
            printf("%f #", f(s[0]) + get(s[1]));
          }
          """
              .replace("#", Integer.toString(i)));
    }

    String log = assertSameWithoutPreambles();
    assertEquals(
        log,
        2,
        log.lines().filter(line -> line.contains("-cc1") && line.endsWith(" -o -")).count());
  }

  /** This is what lets the plugin pass over the tests of the arch in these headers. */
  @Test
  public void toolkitDiffersByArchOnlyInWhatIsKnownTo() throws IOException {
    app.source("k.cu", "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#include <nv/target>\n");
    String commands =
        app.maven(true, "cuda:phases", "commands", "gpuArchs=75,80,90,120", CLANG, TOOLKIT).log();
    List<String> byArch = new ArrayList<>();
    List<String> macros = new ArrayList<>();
    for (String line :
        commands.lines().filter(each -> each.contains("--cuda-device-only")).toList()) {
      String flags = line.substring(line.indexOf('/'), line.indexOf(" -S -emit-llvm"));
      byArch.add(app.tool("sh", "-c", flags + " -E -P src/main/cuda/k.cu"));
      macros.add(app.tool("sh", "-c", flags + " -E -dM src/main/cuda/k.cu"));
    }
    Macros.assertThoseByArchAreKnown(macros);
    Set<String> differing = Declarations.notInAll(byArch);
    assertTrue(differing.toString(), differing.size() > 50);
    differing.removeIf(each ->
        ArchTests.usesArchSpecificCode(each.split("\\{")[0])
            || each.contains("__cuda_maven_hidden_"));
    assertEquals(Set.of(), differing);
  }

  /** Plain clang gives these another order in nearly every run. */
  @Test
  public void variablesHaveTheSameOrderInEveryRun() throws IOException {
    StringBuilder text =
        new StringBuilder(
            """
            template <int N> __device__ int each = N;
            extern __device__ void *table[8];
            __global__ void k(void **p) { *p = table[threadIdx.x]; }
            """);
    StringBuilder table = new StringBuilder("__device__ void *table[] = {");
    for (int i = 0; i < 8; i++) {
      text.append(
          """
          namespace { __constant__ int c#; }
          static __device__ int f#() { return #; }
          static __device__ int (*p#)() = f#;
          static __device__ const char *s# = "@.str#";
          static __device__ int later#[] = {#};
          void use#(void **p) {
            cudaGetSymbolAddress(p, c#), cudaGetSymbolAddress(p, p#);
            cudaGetSymbolAddress(p, s#), cudaGetSymbolAddress(p, each<#>);
          }
          """
              .replace("#", Integer.toString(i)));
      table.append("later" + i + ", ");
    }
    app.pom(Pom.cuda("app", "outputType=static", "gpuArchs=80,90", CLANG, TOOLKIT))
        .source("k.cu", text.toString() + table + "};\n");

    assertSameWithoutPreambles();

    assertContains(app.read("work/app/device/k.cu.sm_80.ptx"), "{64, 46, 115, 116, 114, 49}");
    assertSameWithoutPreambles("debug=full");
  }
}
