package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Slow;
import io.fatbin.cuda.testkit.Tools;
import io.fatbin.cuda.toolchain.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** The linker wrapper. */
public class LinkIT extends Scenario {
  private static final String CALLER =
      "__device__ int callee();\n"
          + "__global__ void caller(int *out) { *out = callee(); }\n"
          + "int main() {}\n";
  private static final String CALLEE = "__device__ int callee() { return 7; }\n";

  @Test
  public void toolsOfCudaPathWinOverDecoysOnPath() throws IOException {
    for (String tool : List.of("ptxas", "nvlink", "fatbinary")) {
      Disk.script(root.resolve("decoys").resolve(tool), "echo decoy >&2; exit 1");
    }
    app.source("a.cu", CALLER).source("b.cu", CALLEE).firstOnPath(root.resolve("decoys"));
    app.build("rdc", "cudaPath=" + Tools.toolchain().toolkit().home());
    assertEquals(List.of("kernel _Z6callerPi"), app.registered("app", "sm_80"));
  }

  @Test
  @Category(Slow.class)
  public void sixHundredRelocatableObjectsWithLongNamesLink() throws IOException {
    String folder = "a folder with a long name".repeat(8) + "/";
    // Without preambles, 600 would take minutes.
    int count = NVCC ? 30 : 600;
    for (int i = 0; i < count; i++) {
      app.source(folder + "source".repeat(30) + i + ".cu", "__global__ void k" + i + "() {}\n");
    }
    app.write("main/main.cpp", "int main() {}\n");
    String parts = "<outputType>static</outputType><rdc>true</rdc><optimization>1</optimization>";
    app.pom(
        "app",
        "<executions>"
            + Sandbox.execution("parts", parts)
            + Sandbox.execution(
                "app",
                "<sourceDirectory>main</sourceDirectory><libraries>parts</libraries><linkerArgs>-Wl,--whole-archive"
                    + " target/cuda/lib/libparts.a -Wl,--no-whole-archive</linkerArgs>")
            + Sandbox.execution("parts", parts.replace("static", "shared"))
                .replace("<id>parts", "<id>shared")
            + "</executions>");
    assertContains(app.build().log(), "] compile ");
    assertEquals(count, app.registered("app", "sm_80").size());
    assertEquals(count, app.read("work/parts/link-shared/linked.names").lines().count());
  }

  @Test
  public void relocatableKernelIsLaunchedFromAnotherSourcesHostCode() throws IOException {
    app.source("k.cu", "__global__ void k(int *p) { *p = 1; }\n")
        .source("main.cu", "__global__ void k(int *);\nint main() { k<<<1, 1>>>(nullptr); }\n")
        .build("rdc", "compiler=clang");
    assertEquals(List.of("kernel _Z1kPi"), app.registered("app", "sm_80"));
  }

  @Test
  public void launchFromDeviceCodeLinksAndRegistersTheDeviceRuntime() throws IOException {
    app.source(
            "k.cu",
            "__global__ void child() {}\n"
                + "__global__ void parent() { child<<<1, 1>>>(); }\n"
                + "int main() {}\n")
        .build("rdc");
    List<String> names = app.registered("app", "sm_80");
    assertTrue(
        names.toString(),
        names.containsAll(
            List.of("kernel _Z5childv", "kernel _Z6parentv", "variable cudartErrorTable")));
    assertEquals("", app.run("app"));
    assertContains(app.fail(), "rdc=true");
  }

  @Test
  @Category(ClangOnly.class)
  public void archiveFromPlainClangIsDeviceLinkedIfItHasTheArch() throws IOException {
    Toolchain toolchain = Tools.toolchain();
    Sandbox library = new Sandbox(root.resolve("library")).source("b.cu", CALLEE);
    library.build("rdc", "outputType=static", "outputName=callee");
    app.source("a.cu", CALLER)
        .configure(
            "<rdc>true</rdc><libraries>callee</libraries><libraryDirectories>../library/target/cuda/lib</libraryDirectories>");
    app.build();
    assertEquals(List.of("kernel _Z6callerPi"), app.registered("app", "sm_80"));
    assertContains(
        app.fail("gpuArchs=80,90"),
        "libcallee.a(b.cu.o) has device code for sm_80, but none for sm_90");

    // The other way round: LLVM's own wrapper reads the plugin's objects.
    app.build();
    app.tool(
        Tools.clang(22),
        "--offload-link",
        "--cuda-path=" + toolchain.toolkit().home(),
        "-fgpu-rdc",
        "--offload-arch=sm_80",
        app.output("work/app/host/a.cu.o"),
        library.output("work/callee/host/b.cu.o"),
        toolchain.toolkit().library("libcudart_static.a").orElseThrow(),
        "-o",
        app.output("bin/by-clang"));
    assertEquals(List.of("sm_80.cubin"), app.images("bin/by-clang"));
  }

  @Test
  public void undefinedSymbolsFailTheLinkByName() throws IOException {
    app.source("k.cu", "void absent(int);\nvoid api() { absent(1); }\n");
    assertContains(
        app.fail("outputType=shared"), "absent(int)", "Could not link libapp.so", "libraries");
    assertFalse(Files.exists(app.output("lib/libapp.so")));
    assertContains(
        app.source("k.cu", CALLER).fail("rdc"), "Undefined reference to 'callee()'", "k.cu");
    assertContains(app.fail(), "callee()", "needs rdc=true");
    assertContains(
        app.source("k.cu", "__global__ void k() {}\n").fail(),
        "needs a main function",
        "outputType");
    assertContains(app.fail("libraries=nosuch"), "-lnosuch", "libraryDirectories");
  }

  @Test
  public void driverApiLinksAgainstStubsThatReachNoRpath() throws IOException {
    app.source("main.cpp", "#include <cuda.h>\nint main() { return cuInit(0); }\n")
        .build("cudaPath=" + Tools.cuda12(), "libraries=cuda");
    String dynamic = app.tool("readelf", "-d", app.output("bin/app"));
    assertContains(dynamic, "[libcuda.so.1]");
    assertLacks(dynamic, "stubs");
    assertLacks(app.read("bin/app"), "stubs");
  }

  @Test
  public void sharedRuntimeIsFoundInTargetButNotNamedInTheArtifact() throws IOException {
    // The symbol b shares its bytes with the end of the rpath.
    app.source("k.cu", "int b;\n" + Sandbox.PROGRAM)
        .build(
            "cudaPath=" + Tools.cuda12(),
            "cudaRuntime=shared",
            "linkerArgs=-rdynamic -Wl,-rpath,/opt/mine");
    assertEquals("", app.run("app"));
    Path published = app.unpack("app-1.zip").resolve("bin/app");
    assertContains(app.tool("readelf", "-d", published), "path: [/opt/mine]", "libcudart.so.12");
    app.build("cudaPath=" + Tools.cuda12(), "cudaRuntime=shared", "linkerArgs=-rdynamic");
    published = app.unpack("app-1.zip").resolve("bin/app");
    assertLacks(Files.readString(published, ISO_8859_1), "cuda-12/targets");
    assertContains(app.tool("nm", "-D", published), " B b\n");
  }

  @Test
  public void archiveMemberThatOnlyASharedLibraryNeedsIsDeviceLinked() throws IOException {
    app.write("user/u.c", "void launch(void);\nvoid use(void) { launch(); }\n")
        .tool("gcc", "-shared", "-fPIC", "user/u.c", "-o", "user/libu.so");
    app.source("k.cu", "__global__ void k() {}\nextern \"C\" void launch() { k<<<1, 1>>>(); }\n")
        .source("main.c", "void use(void);\nint main(void) { use(); }\n");
    app.pom(
            "app",
            "<executions>"
                + Sandbox.execution(
                    "k", "<outputType>static</outputType><rdc>true</rdc><includes>k.cu</includes>")
                + Sandbox.execution(
                    "app", "<includes>main.c</includes><libraries>user/libu.so,k</libraries>")
                + "<execution><id>zip</id><goals><goal>package</goal></goals></execution></executions>")
        .build();
    assertEquals(List.of("kernel _Z1kv"), app.registered("app", "sm_80"));
    assertEquals(
        List.of("cuda-build.json", "lib/libk.a", "bin/app"),
        app.zipEntries("app-1.zip").subList(0, 3));
  }

  @Test
  public void libraryByPathIsThatFileAndANameMayRepeat() throws IOException {
    app.write("x/v.c", "int v(void) { return 1; }\n").write("y/v.c", "int v(void) { return 2; }\n");
    app.write("x/a.c", "int b(void);\nint a(void) { return b(); }\n")
        .write("x/b.c", "int c(void);\nint b(void) { return c(); }\n")
        .write("x/c.c", "int c(void) { return 3; }\n");
    app.tool(
        "sh",
        "-c",
        "cd x && gcc -shared v.c -Wl,-soname,libx.so -o libv.so && gcc -c a.c b.c c.c && ar rc"
            + " liba.a a.o c.o && ar rc libb.a b.o");
    app.source(
        "main.c",
        "#include <stdio.h>\n"
            + "int v(void), a(void);\n"
            + "int main(void) { printf(\"%d %d\", v(), a()); }\n");
    for (String soname : List.of("-Wl,-soname,libv.so", "-g")) {
      app.tool("gcc", "-shared", "y/v.c", soname, "-o", "y/libv.so");
      app.build("libraryDirectories=x", "libraries=y/libv.so,a,b,a");
      assertEquals("2 3", app.run("app"));
    }
  }

  @Test
  public void changedLibraryIsLinkedAgain() throws IOException {
    app.source(
        "main.c",
        "#include <stdio.h>\nint value(void);\nint main(void) { printf(\"%d\", value()); }\n");
    app.configure(
        "<libraries>value</libraries><libraryDirectories>first,second</libraryDirectories>");
    int value = 0;
    for (String folder : List.of("second", "second", "first")) {
      app.write(folder + "/v.c", "int value(void) { return " + ++value + "; }\n");
      Tools.run(app.directory().resolve(folder), "sh", "-c", "gcc -c v.c && ar rcs libvalue.a v.o");
      app.build();
      assertEquals("" + value, app.run("app"));
    }
  }
}
