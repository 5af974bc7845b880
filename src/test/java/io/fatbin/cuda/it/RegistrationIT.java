package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.Test;

/** What a binary hands to the CUDA runtime, and when. */
public class RegistrationIT extends Scenario {
  private static final String KERNEL = "__global__ void kernel(int *p) { *p = 1; }\n";

  @Test
  public void kernelsAreRegisteredBeforeAnyInitializerRuns() throws IOException {
    app.source(
        "k.cu",
        KERNEL
            + """
            #include <cstdio>
            inline int shared = puts("inline");
            int own = puts("own");
            int main() { return !shared; }
            """);
    for (String rdc : List.of("rdc=false", "rdc=true")) {
      app.build("compiler=clang", rdc);
      assertEquals(
          "1 kernel _Z6kernelPi\ninline\nown\n",
          Files.readString(app.record("app").resolve("printed")));
      assertEquals("inline\nown\n", app.run("app"));
    }
  }

  @Test
  public void tablesSurviveGarbageCollectionAndMustNotBeLost() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM)
        .write(
            "discard.ld",
            "SECTIONS { /DISCARD/ : { *(llvm_offload_entries) } } INSERT AFTER .data;");
    Disk.link(root.resolve("lld/ld.lld"), Path.of("/usr/bin/ld.lld-19"));
    app.build(
        "compiler=clang",
        "rdc",
        "linkerArgs=-B" + root.resolve("lld") + " -fuse-ld=lld -Wl,--gc-sections");
    assertEquals(List.of("kernel _Z6kernelPi"), app.registered("app", "sm_80"));
    assertContains(app.tool("readelf", "-SW", app.output("bin/app")), "llvm_offload_entries");

    // Clang 20 has the later entries in the earlier section.
    String object = app.output("work/app/host/k.cu.o").toString();
    app.tool(
        "objcopy",
        "--rename-section=llvm_offload_entries=cuda_offloading_entries",
        object,
        "clang20.o");
    app.tool(
        "objcopy", "--rename-section=llvm_offload_entries=unknown_entries", object, "unknown.o");
    assertContains(
        app.fail("compiler=clang", "rdc", "linkerArgs=-Wl,-T,discard.ld"),
        "none would be registered");
    app.source("k.cu", "").build("compiler=clang", "libraries=./clang20.o");
    assertEquals(List.of("kernel _Z6kernelPi"), app.registered("app", "sm_80"));
    assertContains(
        app.fail("compiler=clang", "libraries=./unknown.o"),
        "unknown.o has kernels",
        "none would be registered");
  }

  @Test
  public void kernelOfAStaticLibraryIsLaunchedFromEitherCompilerButNotOfASharedOne()
      throws IOException {
    new Sandbox(root.resolve("lib"))
        .pom(
            Pom.cuda("lib")
                .plugin(
                    "<configuration><outputType>${type}</outputType><compiler>${first}</compiler></configuration>"))
        .source("k.cu", KERNEL);
    app.pom(Pom.cuda("app").uses("lib"))
        .source(
            "main.cu",
            "__global__ void kernel(int *);\n"
                + "int main(int n, char **) { if (n > 1) kernel<<<1, 1>>>(nullptr); }");
    Sandbox all = new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("lib", "app"));
    for (List<String> pair : List.of(List.of("clang", "nvcc"), List.of("nvcc", "clang"))) {
      all.maven(true, "package -Dtype=static -Dfirst=" + pair.get(0), "compiler=" + pair.get(1));
      assertEquals(List.of("kernel _Z6kernelPi"), app.registered("app", "sm_80"));
    }
    assertContains(
        all.maven(false, "package -Dtype=shared -Dfirst=clang").log(),
        "app launches the kernel kernel(int*) of liblib.so");
  }

  @Test
  public void relocatableCodeKeepsItsPtxForLaterGpus() throws IOException {
    app.source("a.cu", "__device__ int far() { int gpu; cudaGetDevice(&gpu); return gpu; }")
        .source(
            "b.cu",
            "__device__ int far();\n__global__ void k(int *p) { *p = far(); }\nint main() {}");
    app.tool(
        Tools.nvcc(), "-rdc=true", "-arch=sm_80", "-c", "src/main/cuda/a.cu", "src/main/cuda/b.cu");
    app.tool(Tools.nvcc(), "-dlink", "-arch=sm_80", "a.o", "b.o", "-o", "linked.o");
    for (String setting : List.of("compiler=nvcc", "compiler=clang", "lto")) {
      assertLacks(app.build("rdc", setting).log(), "WARNING");
      assertLinksForALaterGpu(app.record("app"));
    }
    Path runtime = Tools.staticRuntime();
    assertLinksForALaterGpu(
        app.record(
            List.of("a.o", "b.o", "linked.o", runtime.resolveSibling("libcudadevrt.a"), runtime)));
  }

  @Test
  public void recordListsNoPtxIfALinkedObjectHasNone() throws IOException {
    app.write("far.cu", "__device__ int far() { return 1; }")
        .source(
            "b.cu",
            "__device__ int far();\n__global__ void k(int *p) { *p = far(); }\nint main() {}")
        .tool(
            Tools.nvcc(),
            "-rdc=true",
            "-Xcompiler=-fPIC",
            "-gencode=arch=compute_80,code=sm_80",
            "-c",
            "far.cu");
    for (String output : List.of("linkerArgs=-s -Wl,--gc-sections", "outputType=static")) {
      assertContains(
          app.build("rdc", "deviceLink", "libraries=./far.o", output).log(), "far.o holds no PTX");
      assertContains(
          Files.readString(app.unpack("app-1.zip").resolve("cuda-build.json")), "\"sm_80-real\"");
    }
    app.tool(Tools.nvcc(), "-rdc=true", "-Xcompiler=-fPIC", "-arch=sm_80", "-c", "far.cu");
    assertLacks(app.build("rdc", "libraries=./far.o").log(), "WARNING");
    assertContains(
        Files.readString(app.unpack("app-1.zip").resolve("cuda-build.json")), "\"sm_80\"");
  }

  /** Does with ptxas and nvlink what the driver would. */
  private static void assertLinksForALaterGpu(Path recorded) throws IOException {
    String listed = Tools.run(recorded, Tools.cuobjdump(), "--all-fatbin", "-ptx", "1.relocatable");
    assertContains(listed, "ptxasOptions = --compile-only", "cudaGetDevice");
    byte[] all = Files.readAllBytes(recorded.resolve("1.relocatable"));
    List<Object> link =
        new ArrayList<>(
            List.of(Tools.nvcc().resolveSibling("nvlink"), "-arch=sm_90", "-o", "later.cubin"));
    for (int at = 0, size; at < all.length; at += size) {
      size = 16 + ByteBuffer.wrap(all).order(ByteOrder.LITTLE_ENDIAN).getInt(at + 8);
      link.add(
          Files.write(recorded.resolve(at + ".fatbin"), Arrays.copyOfRange(all, at, at + size)));
    }
    Tools.run(recorded, link.toArray());
    assertContains(Tools.run(recorded, Tools.cuobjdump(), "-symbols", "later.cubin"), "_Z1kPi");
  }

  @Test
  public void fatbinsAreCompressedAndKeepTheirOptionsAsNvccsDo() throws IOException {
    app.source(
        "k.cu",
        "template <int N> __global__ void k(float *p) { p[N] = sinf(p[1]) * p[2] + N; }\n"
            + IntStream.range(0, 12)
                .mapToObj(i -> "template __global__ void k<" + i + ">(float *);\n")
                .collect(Collectors.joining()));
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("--compress-mode=size", "compress=size");
    settings.put("-Xfatbin=-compress-all", "compilerArgs=-Xfatbin=-compress-all");
    settings.put(
        "-maxrregcount=30 --fmad=false -lineinfo",
        "compilerArgs=-maxrregcount=30 --fmad=false -lineinfo");
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      List<Object> line =
          new ArrayList<>(List.of(Tools.nvcc(), "-arch=sm_80", "-fatbin", "src/main/cuda/k.cu"));
      line.addAll(List.of(setting.getKey().split(" ")));
      app.tool(line.toArray());
      app.build("compiler=clang", "mode=device-only", setting.getValue());
      long size = Files.size(app.output("work/app/device/k.cu.fatbin"));
      assertTrue(
          setting + ": " + size, size < 1.2 * Files.size(app.directory().resolve("k.fatbin")));
    }
    assertContains(
        app.tool(Tools.cuobjdump(), "-ptx", app.output("work/app/device/k.cu.fatbin")),
        "-maxrregcount=30",
        "--fmad false",
        "--generate-line-info");
    assertContains(
        app.build(
                "compiler=nvcc",
                "mode=device-only",
                "compilerArgs=--compress-mode=size --Ofast-compile=min",
                "verbose")
            .log(),
        "--compress-mode=size",
        "--Ofast-compile=min");
  }

  @Test
  public void fatbinIsEmbeddedAfterThoseThatASourceBrings() throws IOException {
    app.write("own.cu", "__global__ void own() {}")
        .tool(Tools.nvcc(), "-arch=sm_80", "-fatbin", "own.cu");
    StringJoiner own = new StringJoiner(",");
    for (byte each : Files.readAllBytes(app.directory().resolve("own.fatbin"))) {
      own.add(Integer.toString(each));
    }
    app.source(
            "k.cu",
            Sandbox.PROGRAM
                + "__attribute__((used, aligned(8), section(\".nv_fatbin\"))) const signed char"
                + " own[] = {"
                + own
                + "};")
        .source("none.cu", "int noKernel() { return 1; }");

    List<String> jobs = app.build("compiler=clang", "explain").explained();
    assertContains(jobs.toString(), "embed k.cu", "embed none.cu");
    assertEquals(List.of("kernel _Z6kernelPi"), app.registered("app", "sm_80"));
    assertContains(app.deviceSymbols("bin/app"), "_Z3ownv", "_Z6kernelPi");
    assertArrayEquals(
        Files.readAllBytes(app.output("work/app/device/k.cu.fatbin")),
        Files.readAllBytes(app.record("app").resolve("1.fatbin")));
  }
}
