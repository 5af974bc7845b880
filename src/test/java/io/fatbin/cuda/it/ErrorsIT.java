package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** What a user sees when something is wrong. */
public class ErrorsIT extends Scenario {
  @Test
  @Category(ClangOnly.class)
  public void compileErrorIsShownOnceWithItsPlaceAndArchs() throws IOException {
    String log =
        app.source("k.cu", "__global__ void k() {\n  nonsense();\n}\n").fail("gpuArchs=75,80,90");
    assertContains(
        log,
        app.directory()
            + "/src/main/cuda/k.cu:2:3: error: use of undeclared identifier 'nonsense' (host,"
            + " sm_75, sm_80, sm_90)",
        "Could not compile k.cu");
    assertEquals(log, 2, log.split("undeclared identifier").length);
  }

  @Test
  public void warningIsShownOnceInEachBuild() throws IOException {
    app.source("k.cu", "#warning careful\n" + Sandbox.PROGRAM);
    for (int build = 0; build < 3; build++) {
      String log = (build == 2 ? app.clean() : app).build().log();
      assertEquals(log, 2, log.split("k.cu:1:2: warning: .*careful .*\\(host, sm_80\\)").length);
    }
  }

  @Test
  @Category(ClangOnly.class)
  public void nameThatNoImageHoldsFailsAndOneThatSomeLackWarns() throws IOException {
    app.source(
        "k.cu",
        """
        namespace demo {
        #if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
        template <class T> __global__ void fill(T *out) {}
        template __global__ void fill(float *);
        __device__ int counter;
        #endif
        }
        int main() {}
        """);
    for (String rdc : List.of("rdc=false", "rdc=true")) {
      assertContains(
          app.fail(rdc),
          "registers void demo::fill<float>(float*), but no device image",
          "registers demo::counter,",
          "__CUDA_ARCH__");
      assertFalse(Files.exists(app.output("bin/app")));
      assertContains(
          app.build(rdc, "gpuArchs=80,90").log(),
          "[WARNING]",
          "void demo::fill<float>(float*) is missing for sm_80,");
      app.build(rdc, "launchCheck=false");
      app.clean();
    }
    assertContains(app.fail("gpuArchs=compute_80"), "demo::counter");
  }

  @Test
  @Category(ClangOnly.class)
  public void managedVariableIsAnErrorEvenWithWarningsOff() throws IOException {
    app.source(
        "k.cu",
        "// __managed__ in a comment is fine\n__device__ __managed__ int shared;\nint main() {}\n");
    assertContains(
        app.fail("compiler=clang", "compilerArgs=-w"),
        "k.cu:2:12: error: __managed__ needs nvcc",
        "Set compiler to nvcc or auto");
  }

  @Test
  @Category(ClangOnly.class)
  public void flagThatTheCompilerRefusesFailsBeforeAnyCompile() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM);
    assertContains(
        app.fail("compilerArgs=--no-such-flag"),
        "refuses a flag",
        "--no-such-flag",
        "compilerArgs");
    assertFalse(Files.exists(app.output("work")));
  }

  @Test
  @Category(ClangOnly.class)
  public void toolchainThatDoesNotFitNamesAllThreeVersions() throws IOException {
    Path gcc =
        Disk.write(root.resolve("gcc/lib/gcc/x86_64-linux-gnu/99/crtbegin.o"), "").getParent();
    Disk.write(
        root.resolve("gcc/include/c++/99/cmath"), "#error this library is from the future\n");
    Disk.script(root.resolve("g++"), "echo " + gcc + "/libgcc.a");
    String log =
        app.source("k.cu", Sandbox.PROGRAM)
            .fail("hostCompiler=" + root.resolve("g++"), "clangPath=" + Tools.clang(22));
    assertContains(
        log,
        "clang 22.",
        "CUDA " + Tools.toolchain().toolkit().version(),
        "libstdc++ 99",
        "do not fit together",
        "hostCompiler");
  }

  @Test
  public void executionsThatDisagreeOnOneOutputAreRefused() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM)
        .pom(
            "app",
            "<executions><execution><id>default-compile</id><configuration><defines>A</defines></configuration></execution></executions>");
    assertContains(app.fail(), "Two executions build 'app' with different settings");
  }

  @Test
  public void errorAfterMegabytesOfWarningsIsShown() throws IOException {
    String flood = ("#warning " + "w".repeat(1000) + "\n").repeat(600);
    String log = app.source("k.c", flood + "int x = undeclared;\n" + flood).fail();
    assertContains(
        log.replace("w".repeat(1000), ""), "k.c:601:9: error:", "more bytes are not shown");
  }

  @Test
  public void mistypedElementIsAnErrorAndAnUnheardOfOneIsReported() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM)
        .pom(
            "app",
            "<executions>"
                + Sandbox.execution("app", "<fastmath>true</fastmath>")
                + "</executions>");
    assertContains(app.fail("version=13"), "Did you mean <fastMath>?");
    assertContains(
        app.configure("<colour/><rdc/><rdc/>").fail(),
        "<colour> in the plugin's",
        "<rdc> stands twice");
  }
}
