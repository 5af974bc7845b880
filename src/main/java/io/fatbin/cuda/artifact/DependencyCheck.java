package io.fatbin.cuda.artifact;

import io.fatbin.cuda.model.BuildRecord;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.gpu.ArchList;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.Toolchain;
import java.util.ArrayList;
import java.util.List;

/** Checks that dependencies' libraries were built for this module's platform, toolkit and archs. */
public final class DependencyCheck {
  private DependencyCheck() {}

  /** The archs that all the libraries have, as {@code gpuArchs} spells them; may be empty. */
  public static String commonArchs(List<Dependency> dependencies) {
    List<String> common = null;
    for (Dependency dependency : dependencies) {
      for (BuildRecord.Binary library : dependency.libraries()) {
        if (!library.archs().isEmpty()) {
          common = new ArrayList<>(common == null ? library.archs() : common);
          common.removeIf(
              arch -> !serves(library, ArchList.parse(arch).targets().getFirst().arch()));
        }
      }
    }
    return common == null ? "" : String.join(",", common);
  }

  /** Fails unless each library matches the toolchain's platform, toolkit and archs. */
  public static void check(List<Dependency> dependencies, Toolchain toolchain) {
    for (Dependency dependency : dependencies) {
      String subject = "The dependency " + dependency.id();
      for (BuildRecord.Binary library : dependency.libraries()) {
        if (!dependency.record().platform().equals(toolchain.platform().toString())) {
          throw new BuildException(
              "%s was built for %s, and this module is for %s.\n"
                  + "Depend on its build for that platform, which may have another classifier.",
              subject, dependency.record().platform(), toolchain.platform());
        }
        String builtWith =
            library.toolkit().startsWith("ROCm") ? library.toolkit() : "CUDA " + library.toolkit();
        if (!builtWith.startsWith(
            toolchain.toolkit().vendor().product() + " " + toolchain.toolkit().major() + ".")) {
          throw new BuildException(
              "%s was built with %s, and this module uses %s.\n"
                  + "Their major versions must agree: set cudaPath, or depend on another build of"
                  + " it.",
              subject, builtWith, toolchain.toolkit());
        }
        List<GpuArch> archs = toolchain.targets().stream().map(GpuTarget::arch).toList();
        List<GpuArch> lacking = archs.stream().filter(arch -> !serves(library, arch)).toList();
        if (!lacking.isEmpty() && !library.archs().isEmpty()) {
          throw new BuildException(
              "%s has device code for %s, but none for %s.\n"
                  + "Build it for that too, or take that out of gpuArchs.",
              subject, Lists.join(library.archs()), Lists.join(lacking));
        }
      }
    }
  }

  /** A finished cubin also runs on later GPUs of its generation; a device link needs its own. */
  private static boolean serves(BuildRecord.Binary library, GpuArch wanted) {
    boolean linkedLater = library.isStatic() && library.rdc();
    for (GpuTarget target : ArchList.parse(String.join(",", library.archs())).targets()) {
      GpuArch held = target.arch();
      if (linkedLater ? held.equals(wanted) : held.runsOn(wanted)) {
        return true;
      }
    }
    return false;
  }
}
