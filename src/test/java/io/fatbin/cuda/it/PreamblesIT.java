package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Slow;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Preambles are used, and never change a program or a message. */
@ColdCache
public class PreamblesIT extends Scenario {
  private static final String STATIC = "outputType=static";
  private static final String SHARED = "#include <string>\n#include <vector>\n";

  /** Writes each text as three sources, so that sharing pays. */
  private void thrice(String name, String text) throws IOException {
    for (int i = 0; i < 3; i++) {
      app.source(i + name, text.replace("@", name.replaceFirst("\\..*", "") + i));
    }
  }

  /** Asserts that each pass of a source ran once, with a preamble. */
  private static void assertShortened(String log, String source) {
    assertShortened(log, source, source.endsWith(".cu") ? 2 : 1);
  }

  @Test
  @Category(Slow.class)
  public void sharedHeadersArePrecompiledOnceForEachPassAndServeOtherModules() throws IOException {
    app.source(
        "common.cuh",
        "#ifndef COMMON_CUH\n"
            + "#define COMMON_CUH\n"
            + "#include <cassert>\n"
            + "#include <string>\n"
            + "__host__ __device__ inline const char *where(int v) { assert(v); return"
            + " __builtin_FILE(); }\n"
            + "#endif\n");
    thrice(
        "k.cu",
        "#include \"common.cuh\"\n"
            + "__global__ void @(const char **p) { *p = where(atomicAdd((int *)p, 1)); }\n"
            + "std::string s@(int v) { return where(v); }\n");
    thrice("host.cpp", SHARED + "std::vector<std::string> @(2);\n");
    for (String debug : List.of("debug=lines", "debug=none")) {
      app.clean();
      String log = assertSameWithoutPreambles(STATIC, debug);
      assertShortened(log, "1k.cu");
      assertShortened(log, "1host.cpp");
    }
    app.clean();
    assertLacks(assertSameWithoutPreambles(STATIC, "debug=full"), "-pch");
    Sandbox other =
        new Sandbox(root.resolve("other"))
            .pom(Pom.cuda("other", "includeDirectories=further"))
            .write("further/unused.h", "")
            .source("k.cu", Sandbox.PROGRAM);
    String log = other.build("verbose").log();
    assertShortened(log, "k.cu");
    assertLacks(log, "-emit-pch");
  }

  @Test
  public void sourceLoadsNoDeclarationThatItDoesNotUse() throws IOException {
    thrice(
        "k.cu",
        "__global__ void @(float *p, cudaTextureObject_t t) { *p = tex2D<float>(t, 0, 0); }\n");
    // A function of <cmath>, and one of clang's for textures that it lists as unused.
    String refuse =
        "compilerArgs=-Xclang -error-on-deserialized-decl=__riemann_zeta_glob -Xclang"
            + " -error-on-deserialized-decl=surf3Dwrite";
    for (int clang : List.of(19, 22, 23)) {
      assertShortened(
          app.build(STATIC, "verbose", refuse, "clangPath=" + Tools.clang(clang)).log(), "0k.cu");
    }
  }

  @Test
  public void modulesHeaderThatHidesAPrecompiledOneIsRead() throws IOException {
    thrice("k.cpp", SHARED + "#ifdef HIDDEN\nint hidden_@;\n#endif\n");
    assertShortened(assertSameWithoutPreambles(STATIC), "0k.cpp");
    app.clean().build(STATIC);
    // Only the C++ library's headers include this one.
    app.write("src/main/include/alloca.h", "#define HIDDEN\n#include_next <alloca.h>\n");
    app.build(STATIC);
    assertContains(app.tool("nm", app.output("lib/libapp.a")), "hidden_k0", "hidden_k2");
    Map<String, String> edited = app.results();
    app.clean();
    assertSameWithoutPreambles(STATIC);
    assertEquals(app.results(), edited);
  }

  @Test
  public void whatPrecedesOrSurroundsAnIncludeKeepsItsEffect() throws IOException {
    app.source("packed.h", "#pragma once\n" + SHARED + "struct S { char c; int i; };\n");
    app.source("items.h", "ITEM(1) ITEM(2)\n");
    app.source("quiet.h", "#pragma once\n#define NDEBUG\n");
    app.source(
        "outer.h",
        "#ifndef OUTER_H\n"
            + "#define OUTER_H\n"
            + "#include \"inner.h\"\n"
            + "constexpr int late = early;\n"
            + "#endif\n");
    app.source(
        "inner.h",
        "#pragma once\n"
            + "#include \"outer.h\"\n"
            + "#ifndef OUTER_H\n"
            + "#define early 2\n"
            + "#else\n"
            + "#define early 1\n"
            + "#endif\n");
    thrice(
        "plain.cu",
        "#include \"packed.h\"\n"
            + "#include <cassert>\n"
            + "static_assert(sizeof(S) == 8);\n"
            + "void @(int v) { assert(v); }\n");
    thrice(
        "macro.cpp",
        "#define _GLIBCXX_USE_CXX11_ABI 0\n"
            + SHARED
            + "static_assert(sizeof(std::string) == 8);\n");
    thrice(
        "pragma.cu",
        SHARED + "#pragma pack(1)\n#include \"packed.h\"\nstatic_assert(sizeof(S) == 5);\n");
    thrice(
        "conditional.cu",
        "#ifdef __CUDA_ARCH__\n"
            + SHARED
            + "#else\n#ifdef _GLIBCXX_VECTOR\n#error\n#endif\n#endif\n");
    thrice(
        "twice.cu",
        "#define ITEM(x) +x\nstatic_assert(6 ==\n#include \"items.h\"\n#include \"items.h\"\n);\n");
    thrice(
        "clash.cu",
        "#include <string>\nusing namespace std;\nstruct vector { int x; };\nvector @;\n");
    thrice(
        "assert.cpp", "#include <assert.h>\n#include \"quiet.h\"\nvoid @(int v) { assert(v); }\n");
    thrice(
        "tested.cpp",
        "#ifdef SSIZE_MAX\n#error\n#endif\n#ifndef EOF\n#define OWN 1\n#endif\n"
            + SHARED
            + "int @ = OWN;\n");
    thrice(
        "own.cpp", "#ifndef _WIN32\n#define OWN_SIZE 3\n#endif\n" + SHARED + "int @ = OWN_SIZE;\n");
    thrice("cycle.cpp", "#include \"outer.h\"\nstatic_assert(late == 1);\n");
    String log = assertSameWithoutPreambles(STATIC);
    for (String source :
        List.of(
            "0plain.cu", "0pragma.cu", "0clash.cu", "0twice.cu", "0conditional.cu", "0own.cpp")) {
      assertShortened(log, source);
    }
  }

  @Test
  @Category(Slow.class)
  public void templatesKeepTheirMangledNames() throws IOException {
    // The C++ library has the same expression, spelled without std.
    thrice(
        "k.cu",
        """
        #include <complex>
        #include <memory>
        template <class T> __global__ typename std::enable_if<::std::__is_swappable<T>::value>::type kernel(T *) {}
        void @() { kernel<<<1, 1>>>((int *) nullptr); }
        """);
    assertContains(assertSameWithoutPreambles(STATIC), "-include-pch");
  }

  @Test
  @Category(Slow.class)
  public void sourceWhoseOutputWasInDoubtIsCompiledOnceAfterAnEdit() throws IOException {
    String plain = "#include <type_traits>\n__global__ void plain() {}\n";
    String text =
        plain
            +
"""
template <class T> __global__ typename std::enable_if<std::is_integral<T>::value>::type k(T *) {}
void run() { k<<<1, 1>>>((int *) nullptr); }
""";
    thrice("k.cu", text);
    assertContains(
        app.build(STATIC, "explain").log(), "ran a second time, plainly: the signature of _Z1kIiE");
    String log = app.source("0k.cu", text + "int more;\n").build(STATIC, "explain").log();
    assertContains(log, "0k.cu for sm_80 uses no preamble; the signature of _Z1kIiE");
    assertLacks(log, "second time");
    app.source("0k.cu", plain).build(STATIC);
    app.source("0k.cu", plain + "__global__ void more() {}\n");
    assertShortened(assertSameWithoutPreambles(STATIC), "0k.cu");
  }

  @Test
  public void explainSaysWhatKeepsHeadersOutOfAPreamble() throws IOException {
    app.source("first.h", "#pragma once\n#include <string>\nusing Name = std::string;\n");
    thrice("a.cpp", "#include \"first.h\"\n#include <map>\nName @;\n");
    thrice("b.cpp", "#define _GLIBCXX_ASSERTIONS\n#include <vector>\nstd::vector<int> @;\n");
    assertContains(
        app.build(STATIC, "explain").log(),
        "0a.cpp uses preambles of string; its leading includes end in src/main/cuda/0a.cpp: Name",
        "0b.cpp uses no preamble; the preamble of vector mentions _GLIBCXX_ASSERTIONS, which");
  }

  @Test
  public void deviceVariableThatAHeadersHostCodeSetsIsKept() throws IOException {
    app.source(
        "gain.h",
        "#pragma once\n"
            + SHARED
            + "static __constant__ float gain;\n"
            + "static inline void set(float v) { cudaMemcpyToSymbol(gain, &v, 4); }\n");
    thrice(
        "k.cu",
        "#include \"gain.h\"\n"
            + "__global__ void @(float *p) { *p *= gain; }\n"
            + "void set@() { set(2); }\n");
    assertShortened(assertSameWithoutPreambles(STATIC), "0k.cu");
    assertContains(app.read("work/app/device/0k.cu.sm_80.ptx"), "ld.const");
  }

  @Test
  public void initializersInAHeaderKeepTheirOrder() throws IOException {
    app.source(
        "order.h",
        "#pragma once\n"
            + "#include <cstdio>\n"
            + "#include <iostream>\n"
            + "namespace inner { static int a = std::printf(\"a\"); }\n"
            + "static int b = std::printf(\"b\");\n");
    thrice("k.cpp", "#include \"order.h\"\n");
    assertShortened(app.source("main.c", "int main(void) {}\n").build("verbose").log(), "0k.cpp");
    assertEquals("ababab", app.run("app"));
  }

  @Test
  @Category(Slow.class)
  public void messagesReadAsWithoutPreambles() throws IOException {
    app.source(
        "old.h", "#pragma once\n[[deprecated]] inline void old() {}\ninline int none() {}\n");
    thrice("warns.cu", "#include \"old.h\"\nvoid @() { old(); }\n");
    Set<String> plain = diagnostics(app.build(STATIC, "preambles=false", "cache=false").log());
    String log = app.clean().build(STATIC, "verbose").log();
    assertShortened(log, "0warns.cu");
    assertEquals(plain, diagnostics(log));

    thrice("fine.cu", SHARED + "#include <string_view>\n");
    for (String mistake :
        List.of(
            SHARED + "std::vector<int> v(\"a\", 1, 2, 3);\n",
            "std::vector<int> early;\n" + SHARED,
            SHARED
                + "#include <string_view>\n"
                + "__global__ void k(std::string_view *s) { s[0] = s[1].substr(9); }\n")) {
      app.source("wrong.cu", mistake);
      assertEquals(
          errors(app.clean().fail("preambles=false", "cache=false")), errors(app.clean().fail()));
    }
  }

  /** The lines of the warnings, without include stacks. */
  private static Set<String> diagnostics(String log) {
    assertContains(log, "is deprecated", "does not return a value");
    return log.lines()
        .filter(line -> !line.contains("[INFO]") && !line.contains("In file included from"))
        .map(line -> line.replace("[WARNING] ", ""))
        .collect(Collectors.toSet());
  }

  private static String errors(String log) {
    assertContains(log, "error: ");
    return log.substring(log.indexOf("[ERROR]"), log.indexOf("[INFO]", log.indexOf("[ERROR]")));
  }

  @Test
  @Category(Slow.class)
  public void editedThrustSourceGetsPreamblesAndStillEqualsACleanBuild() throws IOException {
    editThrustSource(22);
    editThrustSource(23);
  }

  private void editThrustSource(int clang) throws IOException {
    String text =
        "#include <thrust/device_vector.h>\n"
            + "#include <thrust/reduce.h>\n"
            + "int sum() { thrust::device_vector<int> v(9, N); return thrust::reduce(v.begin(),"
            + " v.end()); }\n";
    app.configure(
            "<outputType>static</outputType><clangPath>" + Tools.clang(clang) + "</clangPath>")
        .source("k.cu", text.replace("N", "1"))
        .build();
    app.source("k.cu", text.replace("N", "2")).build();
    app.source("k.cu", text.replace("N", "4")).build();
    String log = app.source("k.cu", text.replace("N", "3")).build("verbose").log();
    assertShortened(log, "k.cu");
    assertLacks(log, "-emit-pch");
    Map<String, String> edited = app.results();
    app.clean().build("cache=false");
    assertEquals(app.results(), edited);
  }

  @Test
  @Category(Slow.class)
  public void textureFunctionsArePrecompiledOnlyForAModuleThatNamesOne() throws IOException {
    String kernel = "__global__ void @(float *p, cudaTextureObject_t t) { *p = %s; }\n";
    String omitting = "-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__";
    thrice("k.cu", kernel.formatted("1"));
    app.source(
        "pasted.cu",
        "#define FETCH(d) tex##d<float>\n"
            + kernel.replace("@", "pasted").formatted("FETCH(1D)(t, 0)"));

    String log = assertSameWithoutPreambles(STATIC, "explain");

    assertContains(log, omitting, "pasted.cu for sm_80 ran a second time");
    assertShortened(log, "0k.cu");

    app.source("fetch.h", "#define FETCH tex1D<float>\n");
    app.source(
        "pasted.cu",
        "int first;\n#include \"fetch.h\"\n"
            + kernel.replace("@", "named").formatted("FETCH(t, 0)"));
    log = app.clean().build(STATIC, "verbose", "cache=false").log();

    assertLacks(log, omitting);
    assertShortened(log, "pasted.cu");
  }

  @Test
  public void inlinedFunctionWithAnExpressionInItsSignatureLeavesNoDoubt() throws IOException {
    thrice(
        "k.cu",
        """
        template <class T> static __device__ auto sum(T *p, int n) -> decltype(abs(*p)) {
          T all = 0;
          while (n-- > 0) all += p[n];
          return all;
        }
        __global__ void @(int *p, int n) { *p = sum(p, n); }
        """);

    assertShortened(assertSameWithoutPreambles(STATIC), "0k.cu");
  }

  @Test
  @Category(Slow.class)
  public void outputInDoubtForOneArchIsNotTriedForTheNext() throws IOException {
    thrice(
        "k.cu",
        """
        #include <type_traits>
        template <class T> __global__ typename std::enable_if<std::is_integral<T>::value>::type k(T *p) {
        #ifdef __CUDA_ARCH__
          *p = __CUDA_ARCH__;
        #endif
        }
        void @() { k<<<1, 1>>>((int *) nullptr); }
        """);

    String log = app.build(STATIC, "gpuArchs=80,90", "jobs=1", "explain").log();

    assertContains(
        log, "0k.cu for sm_80 ran a second time", "0k.cu for sm_90 uses no preamble; the");
    assertLacks(log, "for sm_90 ran a second time");
  }
}
