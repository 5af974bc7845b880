package io.fatbin.cuda.driver.nvcc;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.driver.arch.ArchTests;
import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Declarations;
import io.fatbin.cuda.testkit.Macros;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.Test;

/** Under nvcc, archs share their PTX only where each would get the same from its own run. */
@ColdCache
public class SharedCiccIT extends Scenario {
  private static final String KERNEL = "__global__ void %s(int *p, float2 *v) { %s; }\n";

  /** The archs for which cicc has compiled a source. */
  private static List<String> compiled(String log, String source) {
    return sortedMatches(log, "(?m)/cicc .*-arch compute_(\\w+) .*_file_name \\S*/" + source + " ");
  }

  /** The archs for which GCC has preprocessed a source. */
  private static List<String> preprocessed(String log, String source) {
    return sortedMatches(
        log, "(?m)g\\+\\+ .*-D__CUDA_ARCH__=(\\d+)0 .* -o \\S*/" + source + "\\.sm_");
  }

  @Test
  public void eachSourceIsCompiledOnceForTheArchsThatItCannotTellApart() throws IOException {
    app.pom(Pom.cuda("app", "outputType=static", "compiler=nvcc", "gpuArchs=75,80,86,90,100,120"))
        .source(
            "same.cu",
            "#include <cuda.h>\n"
                + "#include <memory>\n"
                + "#if __CUDA_ARCH__ < 600 && defined(__CUDA_ARCH__)\n"
                + "__device__ void old(int *p) { atomicCAS(p, 0, 1); }\n"
                + "#endif\n"
                + "__global__ void same(int *p, int n_clusters) { int unused; atomicAdd(p,"
                + " tanhf(*p)); }")
        .source("tile.h", "#if __CUDA_ARCH__ >= 900\n#define TILE 9\n#else\n#define TILE 8\n#endif")
        .source(
            "hidden.cu",
            "#define NAME \"tile.h\"\n#include NAME\n" + KERNEL.formatted("hidden", "*p = TILE"))
        .source("quoted.cu", "#include \"cuda_fp16.h\"\n" + KERNEL.formatted("quoted", "*p = 1"))
        .source(
            "half.cu",
            "#include <cuda_bf16.h>\n#define CALL(f) __float2bf##f\n"
                + KERNEL.formatted("b", "v->x = CALL(loat16)(v->y)"))
        .source("two.cu", KERNEL.formatted("__launch_bounds__(64, 2) two", "*p = threadIdx.x"))
        .source(
            "three.cu",
            "#define B 64, 1, 2\n" + KERNEL.formatted("__launch_bounds__(B) three", "*p = 1"))
        .source(
            "own.cu",
            "template <class T> __device__ T atomicAdd(T *p, T v) { return *p = v; }\n"
                + KERNEL.formatted("own", "atomicAdd(v, v[1])"));
    String log = assertSameWithoutPreambles("explain");
    assertEquals(List.of("100", "75"), compiled(log, "same.cu"));
    assertEquals(List.of("100", "75", "90"), compiled(log, "hidden.cu"));
    assertEquals(List.of("100", "75"), compiled(log, "quoted.cu"));
    assertEquals(List.of("100", "75"), compiled(log, "two.cu"));
    assertEquals(List.of("100", "75", "80", "90"), compiled(log, "half.cu"));

    assertContains(app.read("work/app/device/three.cu.sm_90.ptx"), ".maxclusterrank 2");
    assertLacks(log, "quoted.cu for sm_80 ran a second time");
    assertLacks(log, "half.cu for sm_80 ran a second time");
    assertEquals(List.of("100", "75"), preprocessed(log, "same.cu"));
    assertEquals(List.of("100", "75", "90", "90"), preprocessed(log, "hidden.cu"));
    assertContains(log, "\"unused\" was declared but never referenced");
    assertContains(app.read("work/app/device/own.cu.sm_90.ptx"), "add.v2.f32");
  }

  /** This lets the plugin pass over the tests of the arch in the runtime's headers. */
  @Test
  public void runtimeDefinesOnlyKnownMacrosByArch() throws IOException {
    app.source("k.cu", "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#include <nv/target>\n");
    List<String> byArch = new ArrayList<>();
    for (String arch : List.of("75", "80", "90", "100", "120")) {
      byArch.add(
          app.tool(
              Tools.nvcc().toString(),
              "-arch=sm_" + arch,
              "-E",
              "-Xcompiler=-dM",
              "src/main/cuda/k.cu"));
    }
    Macros.assertThoseByArchAreKnown(byArch);
  }

  @Test
  public void mistakeOnOneArchIsReportedForIt() throws IOException {
    app.pom(Pom.cuda("app", "outputType=static", "compiler=nvcc", "gpuArchs=75,80"))
        .source(
            "k.cu",
            "#define CALL(f) __red##f\n" + KERNEL.formatted("k", "*p = CALL(uce_add_sync)(1, *p)"));
    assertContains(app.fail(), "sm_75", "__reduce_add_sync");
    assertSameWithoutPreambles("gpuArchs=80,86,90");
  }

  /** This is what lets the plugin pass over the text of these headers. */
  @Test
  public void toolkitDiffersByArchOnlyInWhatIsKnownTo() throws IOException {
    app.source("k.cu", "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n");
    for (List<String> group :
        List.of(List.of("75", "80", "86", "89", "90"), List.of("100", "120"))) {
      List<String> byArch = new ArrayList<>();
      for (String arch : group) {
        byArch.add(
            app.tool(
                Tools.nvcc().toString(),
                "-arch=sm_" + arch,
                "-E",
                "-Xcompiler=-P",
                "src/main/cuda/k.cu"));
      }
      Set<String> differing = Declarations.notInAll(byArch);
      assertTrue(group.contains("100") || differing.size() > 50);
      differing.removeIf(each ->
          PreprocessedText.dependsOnGeneration(each.split("\\{")[0])
              || ArchTests.usesHalves(each.split("\\{")[0])
              || PreprocessedText.dependsOnArch(each));
      assertEquals(Set.of(), differing);
    }
  }
}
