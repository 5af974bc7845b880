package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.Probes;
import io.fatbin.cuda.model.ArchList;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.GpuTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The archs that a toolkit and a clang both support, and so what an arch list means for them. */
final class ArchSupport {
  private final List<GpuArch> ofToolkit;
  private final Clang clang;
  private final ClangBridge bridge;
  private final Probes probes;

  ArchSupport(List<GpuArch> ofToolkit, Clang clang, ClangBridge bridge, Probes probes) {
    this.ofToolkit = ofToolkit;
    this.clang = clang;
    this.bridge = bridge;
    this.probes = probes;
  }

  /**
   * Clang's list of processors names archs that its driver refuses, so this compiles an empty file.
   */
  boolean supports(GpuArch arch) {
    return ofToolkit.contains(arch)
        && probes
            .ask(
                clang.tool(),
                List.of(
                    "--cuda-path=" + bridge.folder(),
                    "-nocudainc",
                    "--cuda-device-only",
                    "--cuda-gpu-arch=" + arch,
                    "-S",
                    "-o",
                    "-",
                    "-x",
                    "cuda",
                    "/dev/null"),
                exit -> Optional.of(List.of(bridge.toolkit().header())))
            .out()
            .contains(".target " + arch + "\n");
  }

  List<GpuArch> all() {
    return ofToolkit.stream().filter(this::supports).toList();
  }

  /**
   * The targets of a list whose {@code native} is already resolved; empty if nothing is supported.
   */
  List<GpuTarget> expand(List<GpuTarget> named, List<ArchList.Keyword> keywords) {
    List<GpuTarget> targets = new ArrayList<>(named);
    boolean every = keywords.contains(ArchList.Keyword.ALL);
    if (every || keywords.contains(ArchList.Keyword.ALL_MAJOR)) {
      // As with nvcc: a cubin for each, and PTX for the newest major arch, for GPUs yet to come.
      List<GpuArch> plain = all().stream().filter(arch -> arch.suffix().isEmpty()).toList();
      for (GpuArch arch : plain) {
        if (every || arch.number() % 10 == 0 || arch.equals(plain.get(0))) {
          targets.add(
              new GpuTarget(
                  arch, true, arch.number() == plain.get(plain.size() - 1).number() / 10 * 10));
        }
      }
    }
    if (targets.isEmpty()) {
      ofToolkit.stream()
          .filter(this::supports)
          .findFirst()
          .ifPresent(oldest -> targets.add(new GpuTarget(oldest, true, true)));
    }
    return GpuTarget.merge(targets);
  }
}
