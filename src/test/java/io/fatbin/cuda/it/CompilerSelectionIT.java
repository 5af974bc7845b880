package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Built;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Slow;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/**
 * With the default settings, whatever nvcc builds is built, and by clang only if that is the same.
 */
public class CompilerSelectionIT extends Scenario {
  private static final String ONLY_FOR_NVCC =
      "struct S { __host__ __device__ int f(); };\n"
          + "int S::f() { return 7; }\n"
          + "int seven() { return S().f(); }\n";
  private static final String MAIN =
      "#include <cstdio>\nint seven();\nint main() { printf(\"%d\", seven() + N); }\n";

  /** The commands of a verbose log that begin with a program. */
  private static long runsOf(String program, String log) {
    return log.lines()
        .filter(line -> line.matches("\\[INFO] /\\S*/" + program + "[^/ ]* .*"))
        .count();
  }

  @Test
  public void choiceFollowsTheSourcesAndAnEditPaysForOneCompiler() throws Exception {
    app.source("a.cu", ONLY_FOR_NVCC).source("main.cu", MAIN.replace("N", "0"));
    String log = app.build().log();
    assertContains(
        log,
        "Using nvcc",
        "because clang cannot build a.cu: src/main/cuda/a.cu:2: ",
        "cannot overload");
    assertLacks(log, "Using clang", "ERROR");
    assertEquals("7", app.run("app"));
    // A failure is remembered only once its files are two seconds old, the plugin's headers too.
    Thread.sleep(2100);
    app.build();

    log = app.source("main.cu", MAIN.replace("N", "1")).build("verbose").log();
    assertContains(log, "because clang cannot build a.cu");
    assertEquals(log, 0, runsOf("clang", log));
    assertEquals("8", app.run("app"));
    Map<String, String> edited = app.results();
    app.clean().build();
    assertEquals(edited, app.results());

    assertContains(app.source("a.cu", "int seven() { return 7; }\n").build().log(), "Using clang");
    Map<String, String> back = app.results();
    app.clean().build();
    assertEquals(back, app.results());
  }

  @Test
  public void plainMistakeFailsWithOneSetOfErrors() throws IOException {
    app.source("a.cu", "int seven() { return nonsense; }\n")
        .source("b.cu", "void b() {}")
        .source("main.cu", MAIN.replace("N", "0"));
    String log = app.fail("verbose", "gpuArchs=80,90");
    assertContains(log, "use of undeclared identifier 'nonsense'", "Mend the source");
    assertLacks(log, "is undefined", "Using nvcc");
    assertEquals(log, 1, runsOf("cudafe", log));
    assertEquals(log, 0, runsOf("cicc", log));

    log = app.source("a.cu", "void a() {}").fail("verbose");
    assertContains(log, "undefined reference to `seven()'");
    assertLacks(log, "Using nvcc");
    assertEquals("only the source that names it", 1, runsOf("cicc", log));

    log = app.source("a.cu", "__managed__ int m;\nint seven() { return nonsense; }\n").fail();
    assertContains(log, "Using nvcc", "identifier \"nonsense\" is undefined");
    assertLacks(log, "undeclared identifier");
  }

  @Test
  @Category(Slow.class)
  public void eachKindOfObstacleIsNamed() throws IOException {
    Map<String, String> reasons = new LinkedHashMap<>();
    module("cluster")
        .source("k.cu", "\n__global__ void __cluster_dims__(2, 1, 1) k() {}")
        .pom(library("cluster", "gpuArchs=90"));
    reasons.put("cluster", "k.cu:2: __cluster_dims__ needs nvcc");
    module("macro")
        .source("k.cu", "int k() { return GPU; }")
        .write("forced.h", "#ifdef __NVCC__\n#define GPU 1\n#else\n#define GPU 0\n#endif\n")
        .pom(library("macro", "compilerArgs=-include forced.h"));
    reasons.put("macro", "forced.h:1: __NVCC__ needs nvcc");
    module("crash")
        .source("k.cu", "#pragma clang __debug crash\n")
        .pom(library("crash", "compilerArgs=-w"));
    reasons.put("crash", "clang cannot build k.cu");
    module("flag").source("k.cu", "").pom(library("flag", "compilerArgs=--restrict"));
    reasons.put("flag", "--restrict needs nvcc");
    module("builtin")
        .source("k.cu", "__device__ unsigned f(unsigned x) { return __nv_bswap32(x); }")
        .pom(library("builtin", "rdc=true"));
    reasons.put("builtin", "__nv_bswap32_impl needs nvcc");
    module("omp").source("k.cu", "\n#include <omp.h>\n").pom(library("omp"));
    reasons.put("omp", "k.cu:2: 'omp.h' file not found");

    module("symbol")
        .source("k.cu", "__global__ void kernel() {}")
        .source("main.cpp", "void kernel();\nvoid (*volatile launch)() = kernel;\nint main() {}")
        .pom(Pom.cuda("symbol"));
    reasons.put("symbol", "clang leaves kernel undefined in main.cpp");
    Sandbox all =
        new Sandbox(root)
            .cache(root.resolve("cache"))
            .pom(Pom.reactor(reasons.keySet().toArray(String[]::new)));

    List<String> lines =
        all.build().log().lines().filter(line -> line.contains("Using nvcc")).toList();
    assertEquals(lines.toString().replaceAll("Using.*?because", ""), reasons.size(), lines.size());
    for (int i = 0; i < lines.size(); i++) {
      assertContains(lines.get(i), List.copyOf(reasons.values()).get(i));
    }
    assertContains(
        new Built(root.resolve("cluster")).read("work/cluster/device/k.cu.sm_90.ptx"),
        ".reqnctapercluster 2");
    assertContains(
        new Built(root.resolve("macro")).tool("objdump", "-d", "target/cuda/lib/libmacro.a"),
        "$0x1,%eax");
    assertContains(
        all.maven(false, "package --fail-at-end --projects cluster,macro,flag", "compiler=clang")
            .log(),
        "k.cu:2:17: error: __cluster_dims__ needs nvcc",
        "forced.h:1:1: error: __NVCC__ needs nvcc",
        "--restrict needs nvcc",
        "Set compiler to nvcc or auto");
  }

  @Test
  public void testsThatNeedNvccLeaveTheModuleWithClang() throws IOException {
    app.pom(Pom.cuda("app", "outputType=static"))
        .source("k.cu", "namespace v2 { __global__ void kernel(int *p) { *p = 1; } }")
        .write(
            "src/test/cuda/t.cu",
            "__managed__ int m;\n"
                + "namespace v2 { __global__ void kernel(int *); }\n"
                + "int main(int n, char **) { if (n > 1) v2::kernel<<<1, 1>>>(&m); }");
    assertContains(
        app.build().log(),
        "Using clang",
        "for the tests, because clang cannot build t.cu",
        "Tests run: 1, Failures: 0, Errors: 0");
    assertContains(
        Files.readString(app.unpack("app-1.zip").resolve("cuda-build.json")),
        "\"compiler\": \"clang");
  }

  private Sandbox module(String name) throws IOException {
    return new Sandbox(root.resolve(name));
  }

  private static Pom library(String name, String... settings) {
    return Pom.cuda(name, "outputType=static").set(settings);
  }

  @Test
  public void spacedLaunchesGiveWhatClosedOnesDo() throws IOException {
    String text =
        """
        #include <cstdio>
        struct Pair { int a, b; };
        __global__ void k(Pair) {}
        #ifdef __CUDA_ARCH__
        #endif
        int main(int n, char **) {
          if (n > 1) k OPEN1, 1CLOSE(Pair{});
          printf("<< < >> > %s %d", __FILE__, __LINE__);
        }
        """;
    app.source("k.cu", text.replace("OPEN", "<<< ").replace("CLOSE", ">>> ")).build();
    Map<String, String> closed = app.results();
    app.source("k.cu", text.replace("OPEN", "<< <").replace("CLOSE", ">> >"));
    assertContains(app.build().log(), "because nothing needs nvcc");
    assertEquals(closed, app.results());
    assertEquals("<< < >> > src/main/cuda/k.cu 8", app.run("app"));

    app.source("k.cu", "__global__ void k() {}\nint main() { k << <1, 1>> > (); unknown(); }");
    assertContains(app.fail(), "src/main/cuda/k.cu:2:33: error: use of undeclared");
  }

  @Test
  public void projectsOwnCudaHeaderIsReadOnlyWhereItIsIncluded() throws IOException {
    app.source("cuda.h", "static const int OWN = 7;\n")
        .source("a.cu", "#include \"cuda.h\"\nint own() { return OWN; }\n")
        .source("b.cu", "static const int OWN = 1;\n" + Sandbox.PROGRAM)
        .source("c.cu", "#include <cuda.h>\nstatic_assert(OWN == 7);\n");
    assertContains(
        app.build("explain").log(), "because nothing needs nvcc", "uses preambles of the CUDA");
  }

  /** The jobs start before the trial has ended, and here they all succeed. */
  @Test
  public void clangThatFailsItsTrialIsPassedOverFromTheFirstBuild() throws IOException {
    Path unfit =
        Disk.script(
            root.resolve("bin/clang++"),
            "case \"$*\" in *-fsyntax-only*) exit 1;; esac\nexec " + Tools.clang(22) + " \"$@\"");
    app.cache(root.resolve("empty")).firstOnPath(unfit.getParent()).source("k.cu", Sandbox.PROGRAM);
    String log = app.build("verbose").log();
    assertContains(log, unfit + " ");
    assertLacks(log.substring(log.indexOf("Using ")), unfit.toString());

    Sandbox.Run second = app.build("verbose");
    assertEquals(0, second.ran());
    assertLacks(second.log(), unfit.toString());
  }
}
