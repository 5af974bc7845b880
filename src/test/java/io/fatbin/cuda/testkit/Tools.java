package io.fatbin.cuda.testkit;

import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.ToolchainFinder;
import io.fatbin.cuda.toolchain.provision.Provisioner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The real tools: on PATH, or where scripts/test installs them. A missing one fails the test. */
public final class Tools {
  private static final Machine MACHINE = Machine.current();
  private static final Path INSTALLED =
      Path.of(
          MACHINE.variable("XDG_CACHE_HOME").orElse(System.getProperty("user.home") + "/.cache"),
          "cuda-maven-plugin-tools");
  private static Toolchain toolchain;

  private Tools() {}

  public static Path clang(int major) {
    return find("clang-" + major, "clang++-" + major);
  }

  public static Path nvcc() throws IOException {
    return toolchain().programs().get("nvcc").executable();
  }

  public static Path staticRuntime() throws IOException {
    return toolchain().toolkit().library("libcudart_static.a").orElseThrow();
  }

  public static Path installer() {
    return find("", "micromamba", "mamba", "conda");
  }

  public static Path bundler() {
    return find("clang-23", "clang-offload-bundler-19", "clang-offload-bundler");
  }

  public static Path rocmDeviceLibraries() {
    return INSTALLED.resolve("rocm/lib/amdgcn/bitcode");
  }

  public static Path nginx() {
    return find("", "nginx", "/usr/sbin/nginx");
  }

  public static Path chromium() {
    return find("", "chromium");
  }

  public static Path cmake() {
    return find("", "cmake");
  }

  public static Path gradle() {
    return INSTALLED.resolve("gradle/bin/gradle");
  }

  public static Path cuobjdump() {
    return find("cuobjdump", "cuobjdump");
  }

  public static Path clangd() {
    return find("clangd", "clangd-22", "clangd");
  }

  /** Conda's CUDA 12.9, which has the driver's stubs. */
  public static Path cuda12() {
    Path home = INSTALLED.resolve("cuda-12");
    assertTrue(home + " is missing; scripts/test installs it", Files.isDirectory(home));
    return home;
  }

  /** What a pom without settings gets. */
  public static synchronized Toolchain toolchain() throws IOException {
    if (toolchain == null) {
      LocalCache cache =
          LocalCache.open(Path.of("target", "test-cache").toAbsolutePath(), 1L << 30, true);
      toolchain =
          new ToolchainFinder(
                  MACHINE,
                  new ToolProbes(cache, new LocalProcesses(), Path.of(".")),
                  cache,
                  new Provisioner(INSTALLED, List.of(), true, new Heard()),
                  new Heard())
              .find(ToolchainRequest.ANY);
    }
    return toolchain;
  }

  public static boolean hasGpu() {
    return Files.exists(Path.of("/dev/nvidiactl")) || Files.exists(Path.of("/dev/dxg"));
  }

  /** Runs a program that must succeed, and returns what it prints. */
  public static String run(Path directory, Object... line) throws IOException {
    ProcessRunner.Exit exit =
        new LocalProcesses()
            .run(Stream.of(line).map(Object::toString).toList(), directory, Map.of());
    assertTrue(Arrays.toString(line) + " failed:\n" + exit.text(), exit.succeeded());
    return exit.text();
  }

  private static Path find(String folder, String... names) {
    for (String name : names) {
      List<Path> places = MACHINE.programs(name);
      places.add(INSTALLED.resolve(folder).resolve("bin").resolve(name));
      if (Files.isExecutable(places.get(0))) {
        return places.get(0);
      }
    }
    throw new AssertionError(names[0] + " is missing; scripts/test installs it");
  }
}
