package io.fatbin.cuda.toolchain;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertRefused;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.options.CompilerChoice;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Heard;
import io.fatbin.cuda.testkit.Tools;
import io.fatbin.cuda.toolchain.provision.Provisioner;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import io.fatbin.cuda.toolchain.toolkit.ToolkitFinder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Where the toolkit, clang and the GPUs are found, on a machine made of files and scripts. */
public class DiscoveryTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private final Map<String, String> environment = new HashMap<>();
  private Path root;
  private Machine machine;
  private LocalCache cache;
  private ToolProbes probes;

  @Before
  public void createMachine() throws IOException {
    root = temporary.getRoot().toPath().toRealPath();
    environment.put("PATH", root.resolve("bin").toString());
    machine = new Machine(environment, root);
    cache = LocalCache.open(root.resolve("cache"), 1 << 20, true);
    probes = new ToolProbes(cache, new LocalProcesses(), root);
  }

  private Path toolkit(String folder, int version) throws IOException {
    Path home = root.resolve(folder);
    Disk.write(
        home.resolve("include/cuda.h"), "/* header */\r\n#define CUDA_VERSION " + version + "\r\n");
    Disk.write(home.resolve("include/cuda_runtime.h"), "");
    Disk.write(home.resolve("nvvm/libdevice/libdevice.10.bc"), "");
    Disk.write(home.resolve("lib/libcudart_static.a"), "");
    Disk.script(
        home.resolve("bin/ptxas"), "echo \"'sm_75','sm_80','sm_86','sm_90','sm_90a','sm_120'\"");
    return home;
  }

  /** A clang that supports the archs that a shell pattern matches. */
  private void clang(String path, String version, String archs) throws IOException {
    Disk.script(
        root.resolve(path),
        """
        for word; do case $word in
          --version) echo "clang version %s"; exit;;
          '-###') printf 'Target: t\\n "/bin/ld"\\n' >&2; exit;;
          --cuda-gpu-arch=%s) echo ".target ${word#*=}";;
        esac; done\
        """
            .formatted(version, archs));
  }

  private Toolkit find(Path cudaPath) throws IOException {
    return new ToolkitFinder(machine, probes, Platform.of(Machine.processor()))
        .find(ToolchainRequest.Kit.at(cudaPath))
        .orElseThrow();
  }

  private Toolchain toolchain(String archs) throws IOException {
    return toolchain(
        new ToolchainRequest(
            CompilerChoice.AUTO,
            ToolchainRequest.Kit.at(toolkit("cuda", 13000)),
            null,
            "",
            ToolchainRequest.Host.ANY,
            archs,
            false));
  }

  private Toolchain toolchain(ToolchainRequest choice) throws IOException {
    return new ToolchainFinder(
            machine,
            probes,
            cache,
            new Provisioner(root, List.of(), true, new Heard()),
            new Heard())
        .find(choice);
  }

  @Test
  public void eachWayOfFindingTheToolkitYieldsToTheOneBefore() throws IOException {
    assertRefused(
        () -> find(null), "No CUDA toolkit was found", root + "/usr/local/cuda", "cudaPath");
    toolkit("usr/local/cuda-12.9", 12090);
    assertEquals(toolkit("usr/local/cuda-12.10", 12100), find(null).home());
    assertEquals("12.10", find(null).version());

    Path behindScript = toolkit("real", 13000);
    Disk.script(root.resolve("bin/nvcc"), "echo '#$ _HERE_=" + behindScript + "/bin' >&2");
    assertEquals(behindScript, find(null).home());
    for (String variable : List.of("CUDA_HOME", "CUDA_PATH")) {
      environment.put(variable, toolkit(variable, 13000).toString());
      assertEquals(root.resolve(variable), find(null).home());
    }
    assertEquals(root.resolve("named"), find(toolkit("named", 12040)).home());
  }

  @Test
  public void wrongSettingIsAnErrorAlthoughAnotherToolkitIsThere() throws IOException {
    toolkit("usr/local/cuda", 13000);
    assertRefused(
        () -> find(root.resolve("nowhere")),
        "cudaPath is " + root + "/nowhere, which is not a folder");
    assertRefused(() -> find(toolkit("old", 11080)), "CUDA 11.8", "too old");
    Files.delete(toolkit("partial", 13000).resolve("nvvm/libdevice/libdevice.10.bc"));
    assertRefused(
        () -> find(root.resolve("partial")),
        "libdevice.10.bc in: " + root + "/partial/nvvm/libdevice");
    environment.put("CUDA_HOME", root.toString());
    assertRefused(() -> find(null), "CUDA_HOME is " + root, "cuda_runtime.h in: ");
  }

  @Test
  public void lib64WinsOverLib() throws IOException {
    Path home = toolkit("site-packages/nvidia/cu13", 13000);
    assertEquals(List.of(home.resolve("lib")), find(home.getParent()).libraryFolders());
    Files.createDirectory(home.resolve("lib64"));
    assertEquals(List.of(home.resolve("lib64")), find(home).libraryFolders());
  }

  @Test
  public void newestClangThatSuitsTheArchsIsTaken() throws IOException {
    assertRefused(() -> toolchain(""), "No clang 19 or newer", "clangPath");
    clang("bin/clang++", "14.0.6", "*");
    assertRefused(() -> toolchain(""), "Too old: clang 14.0.6");
    clang("bin/clang++-20", "20.1.0", "*");
    clang("usr/lib/llvm-22/bin/clang++", "22.1.8", "sm_[89]*");
    clang("bin/clang++-24", "24.0.0", "*");
    assertEquals("clang 22.1.8", toolchain("80").compiler().title());
    assertEquals("clang 20.1.0", toolchain("80,120").compiler().title());
    assertContains(
        toolchain("80,120").passedOver().get(0), "clang 22.1.8", "cannot compile for sm_120");
  }

  @Test
  public void clangThatNobodyHasComparedIsTakenOnlyWithoutNvcc() throws IOException {
    environment.put("CUDA_PATH", Tools.toolchain().toolkit().home().toString());
    clang("bin/clang++-24", "24.0.0", "*");
    assertEquals("clang 24.0.0", toolchain(ToolchainRequest.ANY).compiler().title());
    Disk.link(root.resolve("bin/g++"), Machine.current().programs("g++").get(0));
    assertContains(toolchain(ToolchainRequest.ANY).compiler().title(), "nvcc");
    assertEquals(
        "clang 24.0.0 has not been compared with nvcc.",
        toolchain(ToolchainRequest.ANY).passedOver().get(0));
  }

  @Test
  public void defaultAndKeywordsFollowWhatBothSupport() throws IOException {
    clang("bin/clang++", "22.1.8", "sm_[89]*");
    assertEquals("sm_80", Lists.join(toolchain("").targets()));
    assertEquals("sm_80-real, sm_86-real, sm_90", Lists.join(toolchain("all").targets()));
    assertEquals("sm_80-real, sm_90, sm_90a", Lists.join(toolchain("all-major 90a").targets()));
  }

  @Test
  public void nativeNeedsAnAnswerAndAnExplicitListNeverAsks() throws IOException {
    clang("bin/clang++", "22.1.8", "*");
    assertRefused(() -> toolchain("native"), "gpuArchs is 'native'", "nvidia-smi is not on PATH");
    for (String answer :
        List.of(
            "echo 8.0; exit 9",
            "echo 'No devices were found'",
            "echo 'Driver 8.0 has failed'",
            "true")) {
      Disk.script(root.resolve("bin/nvidia-smi"), answer);
      assertRefused(() -> toolchain("native"), "gpuArchs is 'native'", "Name the archs");
    }
    Disk.script(root.resolve("bin/nvidia-smi"), ": > asked; echo 9.0; echo 8.6; echo 9.0");
    toolchain("80");
    assertFalse(Files.exists(root.resolve("asked")));
    assertEquals("sm_86-real, sm_90-real", Lists.join(toolchain("native").targets()));
  }
}
