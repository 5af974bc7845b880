package io.fatbin.cuda.toolchain.toolkit;

import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds AMD's ROCm: by rocmPath, by ROCM_PATH, then in the usual folders. */
public final class RocmFinder {
  private static final String HEADER = "include/hip/hip_version.h";
  private static final Pattern ISA = Pattern.compile("oclc_isa_version_(\\w+)\\.bc");

  private RocmFinder() {}

  public static Toolkit find(@Nullable Path rocmPath, Machine machine) throws IOException {
    Optional<Path> named = rocmPath != null ? Optional.of(rocmPath) : folder(machine, "ROCM_PATH");
    List<Path> usual = List.of(machine.root().resolve("opt/rocm"), machine.root().resolve("usr"));
    Path home = home(named.map(List::of).orElse(usual));
    List<Path> libraries =
        Folders.existing(
            Stream.of("lib/" + Machine.processor() + "-linux-gnu", "lib", "lib64")
                .map(home::resolve)
                .toList());
    List<Path> bitcode = new ArrayList<>();
    folder(machine, "HIP_DEVICE_LIB_PATH").ifPresent(bitcode::add);
    bitcode.add(home.resolve("amdgcn/bitcode"));
    libraries.forEach(folder -> bitcode.add(folder.resolve("amdgcn/bitcode")));
    for (Path llvm : Folders.newestFirst(home.resolve("lib"), "llvm(-\\d+)?")) {
      for (Path resources : Folders.newestFirst(llvm.resolve("lib/clang"), "[\\d.]+")) {
        bitcode.addAll(
            List.of(resources.resolve("amdgcn/bitcode"), resources.resolve("lib/amdgcn/bitcode")));
      }
    }
    Path math = Folders.find(bitcode, "ocml.bc").orElse(null);
    if (math == null) {
      throw new BuildException(
          "The ROCm in %s has no device libraries: looked for ocml.bc in %s.\n"
              + "Install rocm-device-libs, or set HIP_DEVICE_LIB_PATH to their folder.",
          home, Lists.join(bitcode));
    }
    Path header = home.resolve(HEADER);
    List<Path> bin =
        Folders.existing(List.of(home.resolve("llvm/bin"), home.resolve("lib/llvm/bin")));
    return new Toolkit(
        Vendor.AMD,
        new ToolkitLayout("ROCm", home, bin, List.of(home.resolve("include")), libraries, bitcode),
        rocmPath != null ? "rocmPath" : named.isPresent() ? "ROCM_PATH" : "a usual folder",
        ToolkitFinder.macro(header, "HIP_VERSION_MAJOR"),
        ToolkitFinder.macro(header, "HIP_VERSION_MINOR"),
        header,
        math);
  }

  private static Optional<Path> folder(Machine machine, String variable) {
    return machine.variable(variable).map(text -> Path.of(text.strip()).toAbsolutePath());
  }

  private static Path home(List<Path> places) {
    for (Path place : places) {
      if (Files.exists(place.resolve(HEADER))) {
        return Folders.real(place);
      }
    }
    throw new BuildException(
        "gpuArchs names AMD GPUs, but there is no ROCm: looked for %s in %s.\n"
            + "Install ROCm (or Debian's libamdhip64-dev), or set rocmPath to its top folder.",
        HEADER, Lists.join(places));
  }

  /** The archs for which it has device libraries, oldest first. */
  static List<GpuArch> archs(Toolkit rocm) {
    Set<GpuArch> archs = new TreeSet<>();
    for (Path file : Folders.newestFirst(rocm.libdevice().resolveSibling(""), ISA.pattern())) {
      GpuArch.parse(ISA.matcher(String.valueOf(file.getFileName())).replaceFirst("gfx$1"))
          .ifPresent(archs::add);
    }
    return List.copyOf(archs);
  }
}
