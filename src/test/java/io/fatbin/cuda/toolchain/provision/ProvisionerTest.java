package io.fatbin.cuda.toolchain.provision;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertRefused;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.OrphanProcesses;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Heard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Installing once, whatever races or is killed. A script stands in for the installer. */
public class ProvisionerTest {
  private static final CondaPackages CUDA =
      CondaPackages.cuda(
          "12.9", List.of("m", "cublasLt", ":libcufft_static.a"), Machine.processor());

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private Path root() {
    return temporary.getRoot().toPath();
  }

  private Provisioner with(String script) throws IOException {
    Path installer =
        Disk.script(
            Files.createTempFile(root(), "installer", ""),
            "cd " + root() + "; mkdir -p \"$4\"; " + script);
    return new Provisioner(root(), List.of(installer), false, new Heard());
  }

  @Test
  public void racingBuildsInstallOnce() throws Exception {
    Provisioner provisioner = with("sleep 0.2; echo \"$*\" >> calls");
    ExecutorService threads = Executors.newFixedThreadPool(4);
    Set<Path> homes = new HashSet<>();
    for (Future<Path> home :
        threads.invokeAll(
            Collections.<Callable<Path>>nCopies(4, () -> provisioner.install(CUDA)))) {
      homes.add(home.get());
    }
    threads.shutdown();
    assertEquals(1, homes.size());
    List<String> calls = Files.readAllLines(root().resolve("calls"));
    assertEquals(1, calls.size());
    assertContains(
        calls.get(0),
        "--override-channels --channel conda-forge cuda-version=12.9",
        "libcublas-dev libcufft-dev libcufft-static");
    assertEquals(
        homes, Set.of(new Provisioner(root(), List.of(), true, new Heard()).install(CUDA)));
  }

  @Test
  public void halfAnInstallationAndItsInstallerAreRemoved() throws Exception {
    assertRefused(
        () ->
            with("touch \"$4/half\"; echo \"$4\" > home; echo no such version; exit 1")
                .install(CUDA),
        "no such version",
        "Check cudaVersion");
    ProcessBuilder installer = new ProcessBuilder("sleep", "60");
    installer
        .environment()
        .putAll(OrphanProcesses.mark(Path.of(Files.readString(root().resolve("home")).strip())));
    Process orphan = installer.start();
    assertFalse(Files.exists(with("true").install(CUDA).resolve("half")));
    assertTrue(orphan.waitFor(5, TimeUnit.SECONDS));
  }

  @Test
  public void anotherProcessorGetsItsRuntimeAndIsToldWhatIsMissing() {
    assertTrue(
        CondaPackages.cuda("12.9", List.of(), "ppc64le")
            .specs()
            .contains("cuda-cudart-static_linux-ppc64le"));
    assertRefused(
        () -> CondaPackages.cuda("12.9", List.of("cublas"), "ppc64le"),
        "cannot install libcublas-dev for ppc64le");
  }

  @Test
  public void withoutAnInstallerOrOfflineNothingIsTried() {
    assertRefused(
        () -> new Provisioner(root(), List.of(), false, new Heard()).install(CUDA),
        "micromamba, mamba or conda");
    assertRefused(
        () ->
            new Provisioner(root(), List.of(Path.of("/bin/true")), true, new Heard()).install(CUDA),
        "offline");
  }
}
