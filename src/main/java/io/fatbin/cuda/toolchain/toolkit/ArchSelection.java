package io.fatbin.cuda.toolchain.toolkit;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.model.gpu.ArchList;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The GPU archs that {@code gpuArchs} selects. Keywords are resolved for a given compiler. */
public record ArchSelection(
    List<GpuArch> ofToolkit, List<GpuTarget> named, List<ArchList.Keyword> keywords) {
  public static ArchSelection of(
      String text, Toolkit toolkit, ToolkitPrograms programs, Machine machine, ToolProbes probes) {
    List<GpuArch> known = toolkit.vendor().archs(programs);
    String supports = toolkit + " supports: " + Lists.join(known) + ".";
    ArchList list;
    try {
      list = ArchList.parse(text);
    } catch (BuildException e) {
      throw new BuildException(e, "%s\n%s", e.getMessage(), supports);
    }
    List<GpuTarget> named = new ArrayList<>(list.targets());
    toolkit.vendor().check(list, text);
    if (list.keywords().contains(ArchList.Keyword.NATIVE)) {
      named.addAll(InstalledGpus.targets(programs, machine, probes));
    }
    List<GpuArch> unknown =
        named.stream().map(GpuTarget::arch).filter(arch -> !known.contains(arch)).toList();
    if (!unknown.isEmpty()) {
      throw new BuildException(
          """
          gpuArchs asks for %s, which the toolkit does not support.
          %s
          Change gpuArchs, or set %s to another toolkit.\
          """,
          Lists.join(unknown), supports, toolkit.vendor().pathParameter());
    }
    return new ArchSelection(known, named, list.keywords());
  }

  /** The archs that a compiler supports too. */
  public List<GpuArch> supportedBy(Predicate<GpuArch> compiler) {
    return ofToolkit.stream().filter(compiler).toList();
  }

  /** The targets for a compiler; empty if nothing is named and it supports nothing. */
  public List<GpuTarget> targets(Predicate<GpuArch> compiler) {
    List<GpuTarget> targets = new ArrayList<>(named);
    boolean every = keywords.contains(ArchList.Keyword.ALL);
    if (every || keywords.contains(ArchList.Keyword.ALL_MAJOR)) {
      // As with nvcc: a cubin for each, and PTX for the newest major arch, for GPUs yet to come.
      List<GpuArch> plain =
          supportedBy(compiler).stream().filter(arch -> arch.suffix().isEmpty()).toList();
      for (GpuArch arch : plain) {
        if (every || arch.number() % 10 == 0 || arch.equals(plain.getFirst())) {
          int newestMajor = plain.getLast().number() / 10 * 10;
          targets.add(new GpuTarget(arch, true, arch.number() == newestMajor));
        }
      }
    }
    if (targets.isEmpty()) {
      ofToolkit.stream()
          .filter(compiler)
          .findFirst()
          .ifPresent(oldest -> targets.add(new GpuTarget(oldest, true, true)));
    }
    return GpuTarget.merge(targets);
  }
}
