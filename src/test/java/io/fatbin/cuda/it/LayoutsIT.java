package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Real toolkits, rearranged with links into the layouts that users have. */
@ColdCache
public class LayoutsIT extends Scenario {
  private final Path conda = Tools.cuda12();
  private final Path target = conda.resolve("targets/" + Machine.processor() + "-linux");

  private void tools(Path bin, String... names) throws IOException {
    for (String name : names) {
      Disk.link(bin.resolve(name), conda.resolve("bin").resolve(name));
    }
  }

  private void tree(Path home, String lib) throws IOException {
    tools(home.resolve("bin"), "ptxas", "fatbinary", "nvlink", "nvcc", "cudafe++");
    Disk.link(home.resolve("nvvm"), conda.resolve("nvvm"));
    Disk.link(home.resolve("include"), target.resolve("include"));
    Disk.link(home.resolve(lib), target.resolve("lib"));
  }

  /** Builds, and asserts that every command's tools and headers are the configured toolkit's. */
  private void buildsWith(Path cudaPath, Path home) throws IOException {
    String log =
        app.source("k.cu", Sandbox.PROGRAM).build("cudaPath=" + cudaPath, "rdc", "verbose").log();
    assertContains(log, "CUDA 12.9 (" + home + ")");
    assertTrue(
        log,
        log.lines()
            .filter(line -> line.matches(".*(/ptxas|/nvlink|/fatbinary| -isystem) .*"))
            .allMatch(line -> line.contains(home.toString())));
    assertContains(app.read("work/app/link-executable/link.rsp"), home.toString());
    assertEquals(List.of("kernel _Z6kernelPi"), app.registered("app", "sm_80"));
  }

  @Test
  public void condaFromItsTargetsFolder() throws IOException {
    buildsWith(target, conda.toRealPath());
  }

  @Test
  public void debian() throws IOException {
    Path usr = root.resolve("usr");
    tools(usr.resolve("bin"), "ptxas", "fatbinary", "nvlink", "nvcc", "cudafe++");
    Disk.link(usr.resolve("include"), target.resolve("include"));
    Disk.link(usr.resolve("lib/" + Machine.processor() + "-linux-gnu"), target.resolve("lib"));
    Disk.link(usr.resolve("lib/cuda/nvvm"), conda.resolve("nvvm"));
    buildsWith(usr.resolve("lib/cuda"), usr);
  }

  @Test
  public void hpcSdkWithItsMathLibraries() throws IOException {
    Path release = root.resolve("hpc_sdk/Linux_" + Machine.processor() + "/25.7");
    tree(release.resolve("cuda/12.9"), "lib64");
    Disk.write(release.resolve("math_libs/12.9/include/mathy.h"), "extern \"C\" int mathy();\n");
    Path lib =
        Disk.write(release.resolve("math_libs/12.9/lib64/m.c"), "int mathy(void) { return 0; }\n")
            .getParent();
    Tools.run(lib, "gcc", "-shared", "m.c", "-o", "libmathy.so");
    app.configure("<libraries>mathy</libraries>")
        .source("use.cpp", "#include <mathy.h>\nint used = mathy();\n");
    buildsWith(root.resolve("hpc_sdk"), release.resolve("cuda/12.9"));
    assertEquals("", app.run("app"));
  }

  @Test
  @Category(ClangOnly.class)
  public void pipTreeWithVersionedNamesAndAToolFromPath() throws IOException {
    Path nvidia = root.resolve("site-packages/nvidia");
    tools(nvidia.resolve("cuda_nvcc/bin"), "ptxas");
    Disk.link(nvidia.resolve("cuda_nvcc/nvvm"), conda.resolve("nvvm"));
    Disk.link(nvidia.resolve("cuda_runtime/include"), target.resolve("include"));
    Disk.link(
        nvidia.resolve("cuda_runtime/lib/libcudart.so.12"), target.resolve("lib/libcudart.so.12"));
    Disk.script(
        root.resolve("other/fatbinary"), "echo 'Cuda compilation tools, release 12.4, V12.4.1'");
    Map<String, String> before = Disk.digests(nvidia);
    app.source("k.cu", Sandbox.PROGRAM)
        .configure("<cudaPath>" + nvidia + "</cudaPath>")
        .variable("PATH", root.resolve("other") + ":/usr/bin:/bin");
    String clang = "clangPath=" + Tools.clang(22);
    assertContains(app.fail(clang), "has no fatbinary", "cuda_nvcc/bin", "not of version 12.9");

    tools(root.resolve("matching"), "fatbinary");
    app.variable("PATH", root.resolve("other") + ":" + root.resolve("matching") + ":/usr/bin:/bin");
    assertContains(
        app.fail(clang),
        "using " + root.resolve("matching/fatbinary"),
        "no libcudart_static.a",
        "cudaRuntime to shared");
    app.build(clang, "cudaRuntime=shared");
    assertEquals("", app.run("app"));
    assertEquals(before, Disk.digests(nvidia));
  }

  @Test
  public void spacesAndOddCharactersInEveryPath() throws IOException {
    tree(root.resolve("my toolkit"), "lib");
    Sandbox module =
        new Sandbox(root.resolve("my project, #1 $HOME")).cache(root.resolve("my cache"));
    module.configure(
        "<cudaPath>../my toolkit</cudaPath><includeDirectories>my headers</includeDirectories>"
            + "<defines><define>TEXT=\"a \\\"quoted\\\" $HOME; `id`\"</define></defines>");
    module.write("my headers/my #$ header.h", "#define NUMBER 1\n");
    module.source(
        "-my, k=1.cu",
        "\uFEFF#include <cstdio>\r\n"
            + "#include \"my #$ header.h\"\r\n"
            + "__global__ void k() {}\r\n"
            + "int main() { std::printf(\"%s %d\", TEXT, NUMBER); }\r\n");
    for (String rdc : List.of("rdc=false", "rdc=true")) {
      module.build(rdc);
      assertEquals("a \"quoted\" $HOME; `id` 1", module.run("app"));
      assertEquals(0, module.build(rdc).ran());
    }
    module.write("my headers/my #$ header.h", "#define NUMBER 2\n").build("rdc");
    assertEquals("a \"quoted\" $HOME; `id` 2", module.run("app"));
  }
}
