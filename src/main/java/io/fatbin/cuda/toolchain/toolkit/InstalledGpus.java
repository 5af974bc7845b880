package io.fatbin.cuda.toolchain.toolkit;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.BuildException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the archs of this machine's GPUs, for {@code gpuArchs=native}. */
final class InstalledGpus {
  private InstalledGpus() {}

  static List<GpuTarget> targets(ToolkitPrograms programs, Machine machine, ToolProbes probes) {
    Map<Path, List<String>> queries = new LinkedHashMap<>();
    List<Path> smi = machine.programs("nvidia-smi");
    if (!smi.isEmpty()) {
      queries.put(smi.getFirst(), List.of("--query-gpu=compute_cap", "--format=csv,noheader"));
    }
    programs.own("__nvcc_device_query").ifPresent(query -> queries.put(query, List.of()));
    StringBuilder problems =
        new StringBuilder(queries.isEmpty() ? "\n  nvidia-smi is not on PATH" : "");
    for (Map.Entry<Path, List<String>> query : queries.entrySet()) {
      ProcessRunner.Exit exit = probes.askAfresh(Tool.of(query.getKey()), query.getValue());
      List<Optional<GpuArch>> archs =
          Stream.of(exit.out().strip().split("[,\\s]+")).map(GpuArch::parse).toList();
      if (exit.succeeded() && archs.stream().allMatch(Optional::isPresent)) {
        return archs.stream().map(arch -> new GpuTarget(arch.orElseThrow(), true, false)).toList();
      }
      String answer = exit.text().strip().lines().findFirst().orElse("no answer");
      problems.append("\n  " + query.getKey() + ": " + answer);
    }
    throw new BuildException(
        "gpuArchs is 'native', but no GPU was found:%s\n"
            + "Name the archs instead, such as -Dcuda.gpuArchs=sm_80,sm_90.",
        problems);
  }
}
