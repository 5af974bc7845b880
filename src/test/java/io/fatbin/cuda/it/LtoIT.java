package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.util.List;
import org.junit.Test;

/** Link-time optimization of device code with clang. */
public class LtoIT extends Scenario {
  @Test
  public void fastLibraryLinksIntoAPreciseProgramAndIntoOneThatNeedsNvcc() throws IOException {
    new Sandbox(root.resolve("lib"))
        .pom(Pom.cuda("lib", "outputType=static", "fastMath=true"))
        .source("far.cu", "__device__ float far(float x) { return sinf(x); }");
    String program =
        "__device__ float far(float);\n"
            + "__global__ void k(float *p) { p[0] = far(p[1]); p[2] = sqrtf(p[3]); }\n"
            + "int main() {}\n";
    app.pom(Pom.cuda("app").uses("lib")).source("k.cu", program);
    Sandbox all = new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("lib", "app"));
    assertLacks(all.build("lto").log(), "Using nvcc");
    assertContains(
        app.read("work/app/link-executable/sm_80.lto.ptx"), "sin.approx.ftz.f32", "sqrt.rn.f32");
    app.source("k.cu", program + "__managed__ int m;");
    assertContains(all.build("lto", "cudaPath=" + Tools.cuda12()).log(), "Using nvcc");
    assertEquals(List.of("kernel _Z1kPf", "managed m"), app.registered("app", "sm_80"));
  }

  @Test
  public void preamblesChangeNoBitcodeWithInlineAssembly() throws IOException {
    for (int i = 0; i < 3; i++) {
      app.source(
          i + ".cu",
          "#include <cuda_fp16.h>\n__global__ void k"
              + i
              + "(__half *p) { *p = __hmul(*p, *p); }\n");
    }

    assertContains(
        app.pom(Pom.cuda("app", "lto=true", "outputType=static")).build("verbose").log(),
        "-include-pch");
    assertSameWithoutPreambles();
  }

  @Test
  public void functionOfAnotherModuleIsInlined() throws IOException {
    String local =
        "static __device__ int hidden;\n"
            + "__device__ int %s(int x) { return x * x + hidden; }\n"
            + "void set_%1$s(int v) { cudaMemcpyToSymbol(hidden, &v, 4); }\n";
    new Sandbox(root.resolve("lib"))
        .pom(Pom.cuda("lib", "outputType=static"))
        .source("far.cu", local.formatted("far"))
        .source(
            "unused.cu",
            "__device__ int nowhere();\n__global__ void unused(int *p) { *p = nowhere(); }\n");
    app.pom(Pom.cuda("app").uses("lib"))
        .source(
            "k.cu",
            local.formatted("near")
                + "__device__ int far(int);\n"
                + "void set_far(int);\n"
                + "__global__ void k(int *p) { *p = far(near(*p)); }\n"
                + "int main(int n, char **) { if (n > 1) set_far(n); }\n");
    Sandbox all = new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("lib", "app"));
    all.build("rdc");
    assertContains(app.deviceSymbols("bin/app"), "_Z3fari");
    List<String> registered = app.registered("app", "sm_80");
    for (int clang : List.of(19, 23, 22)) {
      assertLacks(all.build("lto", "clangPath=" + Tools.clang(clang)).log(), "WARNING");
      assertLacks(app.deviceSymbols("bin/app"), "_Z3fari");
      assertEquals(registered, app.registered("app", "sm_80"));
    }
    assertEquals(3, registered.size());
    assertEquals(0, all.build("lto", "clangPath=" + Tools.clang(22)).ran());
    assertContains(
        all.maven(
                true,
                "compile io.fatbin:cuda-maven-plugin:"
                    + System.getProperty("it.version")
                    + ":phases",
                "lto")
            .log(),
        "ir, (device-cuda, sm_80)",
        "lto-bc",
        "clang-linker-wrapper");
  }
}
