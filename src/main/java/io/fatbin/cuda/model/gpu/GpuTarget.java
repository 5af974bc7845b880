package io.fatbin.cuda.model.gpu;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An arch, and which of its images go into the fatbin. */
public record GpuTarget(GpuArch arch, boolean cubin, boolean ptx) {
  /** One target for each distinct arch, oldest first, with every image that was asked for. */
  public static List<GpuTarget> merge(Collection<GpuTarget> targets) {
    Map<GpuArch, GpuTarget> merged = new TreeMap<>();
    for (GpuTarget target : targets) {
      GpuTarget earlier = merged.getOrDefault(target.arch, target);
      merged.put(
          target.arch,
          new GpuTarget(target.arch, target.cubin || earlier.cubin, target.ptx || earlier.ptx));
    }
    return List.copyOf(merged.values());
  }

  /** A spelling that {@code gpuArchs} reads back. */
  @Override
  public String toString() {
    return cubin ? arch + (ptx || arch.amd() ? "" : "-real") : "compute_" + arch.code();
  }
}
