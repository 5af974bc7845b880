package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;

/** Modules that use one another's headers, libraries and device code. */
public class DependenciesIT extends Scenario {
  private static final String KERNEL_OF_A = "kernel _Z5own_aPi";

  private Sandbox module(String name, Pom pom) throws IOException {
    return new Sandbox(root.resolve(name)).pom(pom);
  }

  private Sandbox reactor(String... modules) throws IOException {
    return new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor(modules));
  }

  /** An RDC archive with a host function, a device function and a kernel. */
  private Sandbox library(String name, int value, String... settings) throws IOException {
    return module("a", Pom.cuda(name, "outputType=static", "rdc=true").set(settings))
        .write(
            "src/main/include/a.h",
            "#define IN_HEADER "
                + value
                + "\nint host_a();\n#ifdef __CUDACC__\n__device__ int device_a();\n#endif\n")
        .source(
            "host.cu",
            "#include <a.h>\n"
                + "__global__ void own_a(int *p) { *p = device_a(); }\n"
                + "int host_a() { return "
                + value
                + "; }\n")
        .source("device.cu", "#include <a.h>\n__device__ int device_a() { return 1; }\n");
  }

  private static String printing(String declarations, String value) {
    return "#include <cstdio>\n#include <a.h>\n"
        + declarations
        + "\nint main() { std::printf(\"%d\", "
        + value
        + "); }\n";
  }

  @Test
  public void usersOfRelocatableCodeGetTheirDeviceLinkUnasked() throws IOException {
    library("a", 3, "gpuArchs=80,90");
    Sandbox b =
        module("b", Pom.cuda("b", "gpuArchs=").uses("a"))
            .source("main.cpp", printing("", "host_a()"));
    Sandbox c =
        module("c", Pom.cuda("c", "rdc=true").uses("a"))
            .source(
                "main.cu", printing("__global__ void c(int *p) { *p = device_a(); }", "IN_HEADER"));
    Sandbox all = reactor("a", "b", "c");
    all.build();
    assertEquals("3", b.run("b"));
    assertEquals(List.of(KERNEL_OF_A), b.registered("b", "sm_80", "sm_90"));
    // Of an archive in nvcc's format, nvlink takes every member.
    assertEquals(
        NVCC ? List.of("kernel _Z1cPi", KERNEL_OF_A) : List.of("kernel _Z1cPi"),
        c.registered("c", "sm_80"));
    assertEquals(0, all.build().ran());

    c.pom(Pom.cuda("c", "rdc=true", "gpuArchs=80,86").uses("a"));
    assertContains(
        all.fail(), "org.example:a:1 has device code for sm_80, sm_90, but none for sm_86");
  }

  @Test
  public void deviceLinkedArchivesServePlainGpp() throws IOException {
    Sandbox a = library("a", 3, "deviceLink=true");
    a.build();
    app.pom(Pom.cuda("app", "outputType=static", "rdc=true", "deviceLink=true"))
        .source(
            "k.cu",
            "static __device__ int v; __global__ void k() { v++; }\n"
                + "int host_k() { return cudaMemcpyToSymbol(v, &v, 0); }\n")
        .build();
    app.write("main.cpp", "int host_a(), host_k();\nint main() { return host_a() + host_k(); }\n")
        .tool("g++", "-c", "main.cpp");
    List<String> names =
        app.registeredBy(
            List.of(
                "main.o",
                a.output("lib/liba.a"),
                app.output("lib/libapp.a"),
                Tools.staticRuntime()),
            "sm_80");
    assertEquals(
        List.of("kernel _Z1kv", KERNEL_OF_A, "variable v"),
        names.stream()
            .map(name -> name.replaceFirst("_ZL1v__static.*|__nv_static.*_v", "v"))
            .toList());
  }

  @Test
  public void diamondLinksWithItsRequirementsAndWorksWhereverItIsUnpacked() throws IOException {
    module("headers", Pom.cuda("headers"))
        .write("src/main/include/a.h", "int base(), left(), right();\n")
        .write("src/test/cuda/included.cpp", "#include <a.h>\nint main() {}\n");
    module("base", Pom.cuda("base", "outputType=static", "libraries=resolv").uses("headers"))
        .source(
            "base.cpp",
            "#include <resolv.h>\n"
                + "int base() { unsigned char two[] = {0, 2}; return ns_get16(two); }\n");
    module("left", Pom.cuda("left", "outputType=static").uses("base"))
        .source("l.cpp", "#include <a.h>\nint left() { return 10 * base(); }\n");
    Sandbox right =
        module(
                "right",
                Pom.cuda(
                    "right",
                    "outputType=shared",
                    "classifier={os}-{arch}",
                    "linkerArgs=-Wl,-soname,libright.so.1"))
            .source("r.cpp", "int right() { return 300; }\n");
    app.pom(
            Pom.cuda("app")
                .uses("base")
                .uses("left")
                .uses("right", "<type>cuda</type><classifier>linux-x86_64</classifier>"))
        .source("main.cpp", printing("", "left() + right()"));
    Sandbox all = reactor("headers", "base", "left", "right", "app");
    all.maven(true, "compile");
    assertContains(all.build().log(), "included passed");
    assertEquals("320", app.run("app"));
    assertEquals(
        List.of("cuda-build.json", "lib/libright.so", "lib/libright.so.1"),
        right.zipEntries("right-1-linux-x86_64.zip").stream()
            .filter(name -> !name.endsWith(".cmake"))
            .toList());
    Path unpacked = Files.move(app.unpack("app-1.zip"), root.resolve("elsewhere"));
    app.clean();
    assertEquals("320", app.tool("env", "-i", unpacked.resolve("bin/app")));
  }

  @Test
  public void programFindsALibraryOfItsOwnModuleByItsSoname() throws IOException {
    app.pom(
            "app",
            "<executions>"
                + Sandbox.execution(
                    "blur",
                    "<outputType>shared</outputType><includes>blur.c</includes><linkerArgs>-Wl,-soname,libblur.so.1</linkerArgs>")
                + Sandbox.execution(
                    "tool", "<includes>main.c</includes><libraries>blur</libraries>")
                + "</executions>")
        .source("blur.c", "int blur(void) { return 0; }")
        .source("main.c", "int blur(void);\nint main(void) { return blur(); }")
        .build();
    assertEquals("", app.run("tool"));
    assertEquals("", app.tool("env", "-i", app.unpack("app-1.zip").resolve("bin/tool")));
  }

  @Test
  public void sharedDependencyBringsTheToolkitsLibraries() throws IOException {
    module("user", Pom.cuda("user", "outputType=shared", "cudaRuntime=shared", "libraries=cuda"))
        .source(
            "u.cpp",
            "#include <cuda.h>\n"
                + "#include <cuda_runtime.h>\n"
                + "int use() { return cuInit(0) + (int) cudaFree(0); }\n");
    app.pom(Pom.cuda("app").uses("user"))
        .source("main.cpp", "int use();\nint main() { return use(); }\n");
    reactor("user", "app").build("cudaPath=" + Tools.cuda12());
    assertContains(
        app.tool("readelf", "-d", app.output("bin/app")),
        "libuser.so",
        "libcuda.so.1",
        "libcudart.so.12");
  }

  @Test
  public void reactorIsPreferredToWhatIsInstalled() throws IOException {
    library("fresh", 1, "outputType=shared", "linkerArgs=-Wl,-soname,libfresh.so.1");
    module("jni", Pom.jar("fresh-jni", "loaderClass=Loader").uses("fresh"))
        .write(
            "src/main/java/Api.java",
            "public class Api { static { Loader.load(); } static native int get(); }")
        .source(
            "api.cpp",
            "#include <a.h>\n"
                + "#include <Api.h>\n"
                + "jint Java_Api_get(JNIEnv *, jclass) { return 10 * IN_HEADER + host_a(); }\n");
    app.pom(Pom.plainJar("fresh-app").uses("fresh-jni", ""))
        .write(
            "src/main/java/Main.java",
            "public class Main { public static void main(String[] a) { System.out.print(Api.get());"
                + " } }");
    Sandbox all = reactor("a", "jni", "app").online();
    Object[] run = {"-cp", "jni/target/classes:app/target/classes", "Main"};
    try {
      all.maven(true, "-T4 test");
      assertEquals("11", all.java(run));
      all.maven(true, "install");
      library("fresh", 2, "outputType=shared");
      all.maven(true, "-T4 test");
      assertEquals("22", all.java(run));
      // A project that has never heard of the plugin can use the jar.
      app.clean().maven(true, "compile");
      all.maven(true, "package", "skip");
    } finally {
      Sandbox.uninstall();
    }
  }

  @Test
  public void deployedArtifactIsUsedAndCheckedAgainstTheToolkit() throws IOException {
    String url = root.resolve("repository").toUri().toString();
    library("deployed", 4)
        .online()
        .maven(true, "deploy -Dmaven.install.skip -DaltDeploymentRepository=files::" + url);
    app.pom(
            Pom.cuda("app")
                .uses("deployed")
                .more(
                    "<repositories><repository><id>files</id><url>"
                        + url
                        + "</url></repository></repositories>"))
        .source("main.cpp", printing("", "host_a()"))
        .online();
    try {
      app.build();
      assertEquals("4", app.run("app"));
      assertEquals(List.of(KERNEL_OF_A), app.registered("app", "sm_80"));
      assertContains(
          Files.readString(
              app.unpack(root + "/repository/org/example/deployed/1/deployed-1.cuda")
                  .resolve("META-INF/cuda/org.example/deployed/cuda-build.json")),
          "\"format\": 1",
          "\"rdc\": true");
    } finally {
      Sandbox.uninstall();
    }
  }
}
