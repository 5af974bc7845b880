package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;

/** Building for another processor or system. */
public class OtherHostsIT extends Scenario {
  private static final String PROGRAM =
      """
      #include <cstdio>
      constexpr int negative = char(-1) < 0;
      __device__ int variable;
      __global__ void sign(int *out) { *out = 1000 + negative + variable; }
      int main() { std::printf("host %d", 1000 + negative); }
      """;

  /** The default toolkit, with the recording runtime as a target's own. */
  private Path toolkitFor(String target, String triple) throws IOException {
    Toolkit real = Tools.toolchain().toolkit();
    Path home = root.resolve("cuda");
    if (!Files.exists(home)) {
      Disk.link(home.resolve("bin"), real.binFolders().get(0));
      Disk.link(home.resolve("nvvm"), real.nvvm());
    }
    Path folder = home.resolve("targets/" + target + "-linux");
    Disk.link(folder.resolve("include"), real.includeFolders().get(0));
    Path lib = Files.createDirectories(folder.resolve("lib"));
    Tools.run(
        lib,
        triple + "-gcc",
        "-DWHOLE_RUNTIME",
        "-c",
        Path.of("src/test/resources/recorder.c").toAbsolutePath());
    Tools.run(lib, triple + "-ar", "rcs", "libcudart_static.a", "recorder.o");
    return home;
  }

  private static String run(Sandbox module, String emulator, String triple, String name)
      throws IOException {
    return module.tool(emulator, "-L", "/usr/" + triple, module.output("bin/" + name));
  }

  @Test
  public void twoTargetsInOneReactorRunUnderTheirEmulators() throws IOException {
    toolkitFor("sbsa", "aarch64-linux-gnu");
    String toolkit = "cudaPath=" + toolkitFor("ppc64le", "powerpc64le-linux-gnu");
    Sandbox arm =
        new Sandbox(root.resolve("arm"))
            .pom(Pom.cuda("arm", "targetTriple=aarch64-linux-gnu", "classifier={arch}", toolkit))
            .source("k.cu", PROGRAM);
    Sandbox power =
        new Sandbox(root.resolve("power"))
            .pom(Pom.cuda("power", "targetTriple=ppc64le-ibm-linux-gnu", "rdc=true", toolkit))
            .source("k.cu", PROGRAM);
    app.source("k.cu", PROGRAM);
    Sandbox all =
        new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("arm", "power", "app"));
    all.maven(true, "-T3 package");
    for (String output :
        List.of(
            run(arm, "qemu-aarch64", "aarch64-linux-gnu", "arm"),
            run(power, "qemu-ppc64le", "powerpc64le-linux-gnu", "power"))) {
      assertContains(output, "1 kernel _Z4signPi", "1 variable variable", "host 1000");
    }
    assertContains(arm.tool(Tools.cuobjdump(), "-symbols", "1.fatbin"), "_Z4signPi");
    assertContains(arm.read("work/arm/device/k.cu.sm_80.ptx"), " 1000;");
    assertContains(arm.read("work/arm/host/k.cu.names"), "_Z4signPi");
    assertContains(power.read("work/power/device/k.cu.sm_80.ptx"), " 1000;");

    assertEquals("host 1001", app.run("app"));
    assertContains(app.read("work/app/device/k.cu.sm_80.ptx"), " 1001;");
    assertContains(
        Files.readString(arm.unpack("arm-1-aarch64.zip").resolve("cuda-build.json")),
        "linux-aarch64");
    assertEquals(0, all.build().ran());
    assertContains(arm.maven(true, "cuda:phases").log(), "host-cuda (aarch64-unknown-linux-gnu)");

    arm.build("compiler=nvcc");
    assertContains(
        run(arm, "qemu-aarch64", "aarch64-linux-gnu", "arm"), "1 kernel _Z4signPi", "host 1000");
    assertContains(arm.read("work/arm/device/k.cu.sm_80.ptx"), " 1000;");
  }

  @Test
  public void whatIsMissingIsNamed() throws IOException {
    app.source("k.cu", PROGRAM);
    assertContains(
        app.fail("targetTriple=aarch64-linux-gnu", "cudaPath=" + Tools.cuda12()),
        "no libraries for linux-aarch64",
        "targets/aarch64-linux");
    assertContains(app.fail("targetTriple=sparc-sun-solaris"), "targetTriple cannot be");
    assertContains(app.fail("sysroot=nowhere"), "sysroot is", "not a folder");
  }

  @Test
  public void appleCommandsUseTheToolkitsLibFolder() throws IOException {
    Toolkit real = Tools.toolchain().toolkit();
    Path home = root.resolve("cuda");
    Disk.link(home.resolve("bin"), real.binFolders().get(0));
    Disk.link(home.resolve("nvvm"), real.nvvm());
    Disk.link(home.resolve("include"), real.includeFolders().get(0));
    Disk.write(home.resolve("lib/libcudart.dylib"), "");
    Disk.write(home.resolve("lib64/libcudart.so"), "");
    String log =
        app.source("k.cu", PROGRAM)
            .maven(
                true,
                "cuda:phases",
                "commands",
                "targetTriple=x86_64-apple-macosx10.13",
                "cudaPath=" + home,
                "cudaRuntime=shared")
            .log();
    assertContains(
        log, home + "/lib/libcudart.dylib", "\"-rpath\" \"-Xlinker\" \"" + home + "/lib\"");
    assertLacks(log, "lib64", "-lrt", "--trace");
    assertEquals(
        log,
        3,
        log.lines().filter(line -> line.contains("--target=x86_64-apple-macosx10.13")).count());
  }
}
