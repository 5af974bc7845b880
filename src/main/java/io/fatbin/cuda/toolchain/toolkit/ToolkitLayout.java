package io.fatbin.cuda.toolchain.toolkit;

import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.process.Machine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where one kind of installation (NVIDIA's, conda, Debian, pip) keeps a toolkit's parts. */
public record ToolkitLayout(
    String name,
    Path home,
    List<Path> bin,
    List<Path> include,
    List<Path> lib,
    List<Path> libdevice) {

  /** The layouts that a folder may be the root of, the most telling first. */
  static List<ToolkitLayout> around(Path root, Platform platform) {
    List<ToolkitLayout> layouts = new ArrayList<>();
    // Of conda's targets/x86_64-linux, the tools are two folders up.
    if (root.getNameCount() > 2
        && root.getName(root.getNameCount() - 2).toString().equals("targets")) {
      layouts.add(tree(root.resolve("../..").normalize(), platform));
    }
    if (root.endsWith("lib/cuda") || root.endsWith("lib/nvidia-cuda-toolkit")) {
      layouts.add(debian(root.resolve("../..").normalize(), platform));
    }
    layouts.add(tree(root, platform));
    layouts.add(debian(root, platform));
    for (Path home : nested(root)) {
      layouts.add(tree(home, platform));
    }
    layouts.add(
        wheels(root.resolve("cuda_nvcc").toFile().exists() ? root : root.resolveSibling("")));
    return layouts;
  }

  /** The toolkits in an HPC SDK, from any of its levels, and in pip's {@code nvidia} folder. */
  private static List<Path> nested(Path root) {
    List<Path> releases = new ArrayList<>();
    releases.add(root.endsWith("compilers") ? root.resolve("..").normalize() : root);
    releases.addAll(Folders.newestFirst(root, "\\d+\\.\\d+"));
    releases.addAll(
        Folders.newestFirst(root.resolve("Linux_" + Machine.processor()), "\\d+\\.\\d+"));
    List<Path> homes = new ArrayList<>();
    for (Path release : releases) {
      homes.addAll(Folders.newestFirst(release.resolve("cuda"), "\\d+\\.\\d+"));
    }
    homes.addAll(
        Folders.newestFirst(root, "cu\\d+" + (root.endsWith("cuda") ? "|\\d+\\.\\d+" : "")));
    return homes;
  }

  /** NVIDIA's installer, conda, one toolkit of the HPC SDK, and pip's wheels from CUDA 13. */
  private static ToolkitLayout tree(Path home, Platform platform) {
    String arch = platform.arch();
    List<Path> parts = new ArrayList<>(List.of(platform.isApple() ? home : target(home, arch)));
    Path math =
        home.resolve("../../math_libs").resolve(String.valueOf(home.getFileName())).normalize();
    Path mathBeside = home.resolveSibling("math_libs");
    parts.addAll(Folders.existing(List.of(target(math, arch), target(mathBeside, arch))));
    List<Path> include = new ArrayList<>();
    List<Path> lib = new ArrayList<>();
    for (Path part : parts) {
      include.add(part.resolve("include"));
      boolean lib64 = !platform.isApple() && part.resolve("lib64").toFile().isDirectory();
      lib.add(part.resolve(lib64 ? "lib64" : "lib"));
    }
    // The headers are the same for all processors, but this machine's libraries are of no use.
    if (!platform.isApple() && !arch.equals(Machine.processor()) && parts.getFirst().equals(home)) {
      include.add(target(home, Machine.processor()).resolve("include"));
      lib = List.of();
    }
    String kind = home.resolve("conda-meta").toFile().exists() ? "conda" : "standard";
    String name = parts.size() > 1 ? "HPC SDK" : kind;
    List<Path> libdevice = List.of(home.resolve("nvvm/libdevice"));
    return new ToolkitLayout(name, home, List.of(home.resolve("bin")), include, lib, libdevice);
  }

  /** The folder with a processor's headers and libraries. */
  private static Path target(Path home, String processor) {
    List<Path> targets = new ArrayList<>(List.of(home.resolve("targets/" + processor + "-linux")));
    if (processor.equals("aarch64")) {
      targets.add(home.resolve("targets/sbsa-linux"));
    }
    return Folders.existing(targets).stream().findFirst().orElse(home);
  }

  private static ToolkitLayout debian(Path usr, Platform platform) {
    return new ToolkitLayout(
        "Debian",
        usr,
        List.of(usr.resolve("lib/nvidia-cuda-toolkit/bin"), usr.resolve("bin")),
        List.of(usr.resolve("include")),
        List.of(usr.resolve("lib/" + platform.arch().replace("ppc", "powerpc") + "-linux-gnu")),
        List.of(
            usr.resolve("lib/nvidia-cuda-toolkit/libdevice"),
            usr.resolve("lib/cuda/nvvm/libdevice")));
  }

  /** Pip's wheels for CUDA 12: a folder for each component. */
  private static ToolkitLayout wheels(Path nvidia) {
    Path nvcc = nvidia.resolve("cuda_nvcc");
    List<Path> components = new ArrayList<>(List.of(nvidia.resolve("cuda_runtime")));
    if (nvcc.toFile().exists()) {
      components.addAll(Folders.newestFirst(nvidia, "(?!cu\\d+$).*"));
    }
    return new ToolkitLayout(
        "pip",
        nvidia,
        List.of(nvcc.resolve("bin")),
        components.stream().map(part -> part.resolve("include")).toList(),
        components.stream().map(part -> part.resolve("lib")).toList(),
        List.of(nvcc.resolve("nvvm/libdevice")));
  }
}
