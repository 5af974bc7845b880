package io.fatbin.cuda.artifact;

import io.fatbin.cuda.model.BuildRecord;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.gpu.ArchList;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.Toolchain;
import java.util.List;

/** Whether a module can use its dependencies' libraries. */
public final class DependencyCheck {
  private DependencyCheck() {}

  /** The archs that all the libraries have, as {@code gpuArchs} spells them; may be empty. */
  public static String commonArchs(List<Dependency> dependencies) {
    List<String> common = null;
    for (Dependency dependency : dependencies) {
      for (BuildRecord.Binary library : dependency.libraries()) {
        if (!library.archs().isEmpty()) {
          common =
              (common == null ? library.archs() : common)
                  .stream()
                      .filter(arch -> serves(library, ArchList.parse(arch).targets().get(0).arch()))
                      .toList();
        }
      }
    }
    return common == null ? "" : String.join(",", common);
  }

  /** Fails unless each library fits the toolchain's platform, toolkit and archs. */
  public static void check(List<Dependency> dependencies, Toolchain toolchain) {
    for (Dependency dependency : dependencies) {
      String subject = "The dependency " + dependency.id();
      for (BuildRecord.Binary library : dependency.libraries()) {
        if (!dependency.record().platform().equals(toolchain.platform().toString())) {
          throw new BuildException(
              subject
                  + " was built for "
                  + dependency.record().platform()
                  + ", and this module is for "
                  + toolchain.platform()
                  + ".\nDepend on its build for that platform, which may have another classifier.");
        }
        String builtWith =
            library.toolkit().startsWith("ROCm") ? library.toolkit() : "CUDA " + library.toolkit();
        if (!builtWith.startsWith(
            toolchain.toolkit().vendor().product() + " " + toolchain.toolkit().major() + ".")) {
          throw new BuildException(
              subject
                  + " was built with "
                  + builtWith
                  + ", and this module uses "
                  + toolchain.toolkit()
                  + ".\n"
                  + "Their major versions must agree: set cudaPath, or depend on another build of"
                  + " it.");
        }
        List<GpuArch> lacking =
            toolchain.targets().stream()
                .map(GpuTarget::arch)
                .filter(arch -> !serves(library, arch))
                .toList();
        if (!lacking.isEmpty() && !library.archs().isEmpty()) {
          throw new BuildException(
              subject
                  + " has device code for "
                  + Lists.join(library.archs())
                  + ", but none for "
                  + Lists.join(lacking)
                  + ".\nBuild it for that too, or take that out of gpuArchs.");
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
