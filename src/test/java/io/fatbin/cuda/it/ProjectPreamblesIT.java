package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Slow;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.codehaus.plexus.util.FileUtils;
import org.junit.Before;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** A project's own headers are precompiled, unless that would change a program or a message. */
@ColdCache
public class ProjectPreamblesIT extends Scenario {
  /** After code, these can only be precompiled with it. They make that worth while. */
  private static final String COSTLY = "struct First {};\n#include <map>\n#include <string>\n";

  private static final String GUARDED = "#pragma once\n" + COSTLY;

  @Before
  public void buildALibrary() throws IOException {
    app.pom(Pom.cuda("app", "outputType=static", "compiler=clang", "explain=true"));
  }

  /** Writes a text as enough sources for sharing to pay. Each has its own name in place of @. */
  private void many(String name, String text) throws IOException {
    for (int i = 0; i < 4; i++) {
      app.source(i + name, text.replace("@", name.replaceFirst("\\..*", "") + i));
    }
  }

  /** What explain says of one compile. */
  private static String explanation(String log, String compile) {
    return String.join(
        "\n", log.lines().filter(line -> line.contains("   compile " + compile + " ")).toList());
  }

  @Test
  public void sharedHeaderIsPrecompiledFollowsEditsAndServesNoOtherCheckout() throws IOException {
    String common =
        """
        #ifndef COMMON_CUH
        #define COMMON_CUH
        #include <cassert>
        #include "../first.h"
        static const __device__ int table[] = {VALUE, 2};
        struct Pair { int a, b; __host__ __device__ int sum() const { assert(a); return a + b; } };
        inline std::string where() { throw std::string(__FILE__); }
        template <class T> __global__ void fill(T *p) { *p = table[threadIdx.x] + Pair{*p, 1}.sum(); }
        #endif
        """;
    app.source("first.h", GUARDED).source("inner/common.cuh", common.replace("VALUE", "1"));
    many("k.h", "#pragma once\n#include \"inner/common.cuh\"\nvoid @(int *);\n");
    for (int i = 0; i < 4; i++) {
      app.source(
          i + "k.cu",
          "#include \"%dk.h\"\nvoid k%1$d(int *p) { fill<<<1, 1>>>(p); where(); }\n".formatted(i));
    }
    String log = assertSameWithoutPreambles("gpuArchs=80,90");
    assertContains(explanation(log, "1k.cu for host"), " inner/common.cuh;");
    assertContains(explanation(log, "1k.cu for sm_80"), " inner/common.cuh;");
    assertLacks(log, "second time");

    app.clean().build();
    app.source("inner/common.cuh", common.replace("VALUE", "7"));
    assertContains(assertSameWithoutPreambles(), "precompile cassert inner/common.cuh for sm_80");
    Map<String, String> results = app.results();
    app.clean();
    FileUtils.copyDirectoryStructure(app.directory().toFile(), root.resolve("copy").toFile());
    Sandbox copy = new Sandbox(root.resolve("copy"));
    copy.pom(Pom.cuda("app", "outputType=static", "compiler=clang", "explain=true"));
    app.source("first.h", "#error");
    assertLacks(copy.build().log(), "] precompile ", "   compile 1k.cu");
    assertEquals(results, copy.results());
    copy.source("0k.cu", "#include \"0k.h\"\n");
    assertContains(copy.build().log(), "inner/common.cuh was not made");
  }

  @Test
  @Category(Slow.class)
  public void sourceThatIsEditedAgainGetsAllItsLeadingIncludes() throws IOException {
    String text = "#include \"own.h\"\n#define LATER\n#include <regex>\n__global__ void k%d() {}\n";
    app.source("own.h", GUARDED).source("k.cu", text.formatted(0)).build();
    assertLacks(app.source("k.cu", text.formatted(1)).build().log(), "] precompile ");
    app.source("k.cu", text.formatted(2)).build();
    app.source("k.cu", text.formatted(3)).build();
    String log = app.source("k.cu", text.formatted(4)).build().log();
    assertLacks(log, "] precompile ");
    assertContains(explanation(log, "k.cu for sm_80"), "the CUDA headers, own.h regex;");
    app.source("own.h", GUARDED + "int more();\n");
    assertLacks(assertSameWithoutPreambles(), "] precompile ");
  }

  @Test
  public void headerThatAPreambleWouldChangeIsCompiledPlainly() throws IOException {
    String irDiffers = "would reorder definitions, or forget";
    List<List<String>> cases =
        List.of(
            List.of(
                "gain.cu",
                "static __constant__ float gain;\n"
                    + "inline void set(float v) { cudaMemcpyToSymbol(gain, &v, 4); }",
                "__global__ void @(float *p) { *p = gain; }",
                irDiffers),
            List.of(
                "order.cpp",
                "int next();\nnamespace inner { static int a = next(); }\nstatic int b = next();",
                "",
                irDiffers),
            List.of(
                "hidden.cpp",
                "#pragma GCC visibility push(hidden)",
                "int @;\n#pragma GCC visibility pop",
                irDiffers),
            List.of(
                "pushed.cpp",
                "#define N 1\n#pragma push_macro(\"N\")\n#undef N\n#define N 2",
                "#pragma pop_macro(\"N\")\nint @ = N;",
                "would lose the macro"),
            List.of(
                "level.cpp",
                "const char *const base = __BASE_FILE__;",
                "const char *@ = base;",
                "would hold __BASE_FILE__"),
            List.of(
                "place.cpp",
                "template <class T> const char *file() { return __builtin_FILE(); }",
                "const char *@ = file<int>();",
                "absolute path"));
    for (List<String> each : cases) {
      String header = each.get(0) + ".h";
      app.source(header, GUARDED + each.get(1) + "\n");
      many(each.get(0), "#include \"" + header + "\"\n" + each.get(2) + "\n");
    }
    app.source(
        "sized.h", GUARDED + "#ifndef SIZE\n#define SIZE 1\n#endif\nconst int size = SIZE;\n");
    many("sized.cpp", "#define SIZE 2\n#include \"sized.h\"\nint @ = size;\n");
    app.source("quiet.h", GUARDED + "#define NDEBUG\n");
    many("quiet.cpp", "#include <cassert>\n#include \"quiet.h\"\nvoid @(int v) { assert(v); }\n");
    app.source("inner.h", GUARDED + "#include \"outer.h\"\nconst int early = 1;\n")
        .source("outer.h", "#pragma once\n#include \"inner.h\"\nconst int late = sizeof(First);\n")
        .source("bare.h", COSTLY);
    many("bare.cpp", "#include \"bare.h\"\n");
    many("cycle.cpp", "#include \"outer.h\"\nint @ = late + early;\n");
    String log = assertSameWithoutPreambles();
    for (List<String> each : cases) {
      assertContains(explanation(log, "1" + each.get(0)), each.get(3));
    }
    assertContains(explanation(log, "1sized.cpp"), "mentions SIZE");
    assertContains(explanation(log, "1quiet.cpp"), "would hold #define NDEBUG");
    assertContains(explanation(log, "1bare.cpp"), "bare.h, which has no include guard");
    assertContains(explanation(log, "1cycle.cpp"), "uses preambles of outer.h");
  }

  @Test
  public void errorsAndWarningsOfAHeaderAreNotLost() throws IOException {
    app.source(
        "both.h",
        GUARDED
            + """
            inline int onHost() { return 1; }
            inline __device__ int onDevice() { return 2; }
            extern int variable;
            inline __host__ __device__ int callsHost(bool b) { return b ? onHost() : 0; }
            inline __host__ __device__ int callsDevice() { return onDevice(); }
            inline __host__ __device__ int readsThread() { return threadIdx.x; }
            inline __host__ __device__ int readsHost() { return variable; }
            inline __host__ __device__ int throws(bool b) { if (b) throw 1; return 0; }
            [[deprecated]] inline void old() {}
            """);
    many("k.cu", "#include \"both.h\"\nvoid @() { old(); }\n");
    String log = app.build().log();
    assertContains(explanation(log, "0k.cu for sm_80"), ", both.h");
    assertContains(log, "src/main/cuda/both.h:13:3: note: 'old' has been");
    for (String mistake :
        List.of(
            "__global__ void k(int *p) { *p = callsHost(false); }",
            "__global__ void k(int *p) { *p = readsHost(); }",
            "__global__ void k(int *p) { *p = throws(false); }",
            "int f() { return callsDevice(); }",
            "int f() { return readsThread(); }")) {
      String failure = app.source("0k.cu", "#include \"both.h\"\n" + mistake + "\n").fail();
      assertContains(explanation(failure, "0k.cu"), ", both.h", "second time");
      assertContains(failure, "src/main/cuda/both.h:", ": error: ");
    }
  }

  @Test
  public void preambleWhoseOutputsAreRejectedIsGivenUp() throws IOException {
    app.source(
        "chosen.h",
        GUARDED
            + "template <class T> typename std::enable_if<std::is_integral<T>::value>::type"
            + " f(T);\n");
    many("k.cpp", "#include \"chosen.h\"\nvoid @() { f(1); }\n");
    String log = app.build("jobs=1").log();
    assertEquals(log, 2, log.lines().filter(line -> line.contains("ran a second time")).count());
    assertContains(log, "uses no preamble; the output of other sources");
  }

  @Test
  public void parameterCheckSeesTheHostsLayoutThroughAPreamble() throws IOException {
    app.source(
        "kernel.h",
        GUARDED
            + """
            struct Sided {
              int first;
            #ifndef __CUDA_ARCH__
              int second;
            #endif
            };
            template <int N> __global__ void k(Sided) {}
            """);
    many("k.cu", "#include \"kernel.h\"\nvoid @() { k<1><<<1, 1>>>({}); }\n");

    assertContains(app.fail(), ", kernel.h;", "has 8 bytes on the host, but 4 for sm_80");
  }
}
