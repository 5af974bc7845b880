package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.util.List;
import org.junit.Test;

/** The host's flags and headers mean to every pass what they mean under nvcc. */
public class HostFlagsIT extends Scenario {
  private static final List<String> COMPILERS = List.of("compiler=clang", "compiler=nvcc");

  @Test
  public void openMpAndVectorFlagsReachEveryPass() throws IOException {
    app.source(
        "k.cu",
        """
        #if !defined(_OPENMP) || !defined(__AVX__)
        #error
        #endif
        #include <cstdio>
        #include <omp.h>
        struct Arguments {
          int first;
        #ifdef _OPENMP
          int second;
        #endif
        };
        __global__ void k(Arguments a, int *p) { *p = a.first; }
        int main() {
          int threads = 0;
        #pragma omp parallel num_threads(3) reduction(+ : threads)
          threads += omp_in_parallel();
          printf("%d", threads);
        }
        """);
    assertContains(
        app.build("compilerArgs=-Xcompiler -fopenmp,-mavx").log(),
        "Using nvcc",
        "because -fopenmp needs nvcc");
    assertEquals("3", app.run("app"));
    assertContains(app.read("work/app/device/k.cu.sm_80.ptx"), "param_0[8]");
    app.build("clangPath=" + Tools.clang(19), "hostArgs=-fopenmp -march=haswell");
    assertEquals("3", app.run("app"));
    assertContains(app.read("work/app/device/k.cu.sm_80.ptx"), "param_0[8]");
  }

  @Test
  public void parameterThatDiffersBetweenHostAndDeviceFailsTheBuild() throws IOException {
    app.source(
        "k.cu",
        """
        struct Same { char a[3]; };
        struct Other {
          int first;
        #ifndef __CUDA_ARCH__
          int second;
        #endif
        };
        LINKAGE __global__ void k(Same, int, Other) {}
        int main() { k<<<1, 1>>>({}, 0, {}); }
        """);
    for (String compiler : COMPILERS) {
      assertContains(
          app.fail(compiler, "defines=LINKAGE=static", "rdc"),
          "parameter 3 of k(Same, int, Other) has 8 bytes on the host, but 4 for sm_80",
          "one layout");
    }
    assertContains(
        app.fail("compiler=clang", "defines=LINKAGE=static", "lto"),
        "parameter 3 of k(Same, int, Other) has 8 bytes on the host, but 4 for sm_80");
    assertContains(
        app.fail("defines='LINKAGE=extern \"C\"'"), "parameter 3 of k has 8 bytes on the host");
  }

  @Test
  public void buildsWhatGccsFlagsHeadersAndLibrariesBuild() throws IOException {
    String declaration =
        "#include <type_traits>\n"
            + "template <class T, typename std::enable_if<sizeof(T) == 4, int>::type = 0> int"
            + " twice(T x)";
    app.write("gcc/twice.cpp", declaration + " { return 2 * x; }\ntemplate int twice<int>(int);\n")
        .source("features.h", "#define OWN 1\n")
        .source("plain.c", "int plain = 4;")
        .source(
            "deep/k.cu",
            declaration
                + ";\n"
                + "#include <cstdio>\n"
                + "#include \"features.h\"\n"
                + "extern \"C\" int plain;\n"
                + "__global__ void k() {}\n"
                + "int main() { k<<<1, 1>>>(); printf(\"%d\", twice(plain) + OWN); }")
        .pom(
            Pom.cuda(
                "app",
                "libraries=gcc/twice.o",
                "hostArgs=-Werror -fno-rtti",
                "compilerArgs=-D CUDA_API_PER_THREAD_DEFAULT_STREAM"))
        .tool("g++", "-fPIC", "-c", "gcc/twice.cpp", "-o", "gcc/twice.o");
    for (String compiler : COMPILERS) {
      app.build(compiler);
      assertEquals("9", app.run("app"));
      assertContains(
          app.tool("nm", "-u", app.output("work/app/host/deep/k.cu.o")), "cudaLaunchKernel_ptsz");
    }
  }
}
