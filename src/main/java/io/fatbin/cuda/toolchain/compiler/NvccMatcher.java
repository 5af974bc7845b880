package io.fatbin.cuda.toolchain.compiler;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import io.fatbin.cuda.toolchain.toolkit.ToolkitPrograms;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Finds a GCC that the toolkit's nvcc accepts. */
public final class NvccMatcher {
  private NvccMatcher() {}

  public static CompilerMatch of(
      ToolchainRequest.Host choice,
      Toolkit toolkit,
      ToolkitPrograms programs,
      Machine machine,
      ToolProbes probes) {
    Nvcc nvcc = Nvcc.of(toolkit, programs, probes);
    String problem =
        "nvcc needs " + Gcc.names(choice.triple()).getFirst() + ", which is not on PATH.";
    for (String name :
        choice.compiler() != null ? List.of(choice.compiler()) : Gcc.names(choice.triple())) {
      Optional<Gcc> gcc =
          choice.compiler() != null
              ? Optional.of(Gcc.named(name, machine, probes))
              : Gcc.probe(name, machine, probes);
      if (gcc.isPresent()) {
        HostToolchain host = HostToolchain.of(gcc.get(), choice, machine, probes);
        ProcessRunner.Exit trial = trial(host, toolkit, probes);
        if (trial.succeeded()
            && (choice.triple().isEmpty()
                || Platform.of(choice.triple()).equals(Platform.of(host.triple())))) {
          return new CompilerMatch(nvcc, host, arch -> true);
        }
        String why =
            trial.succeeded() ? "  it is not for " + choice.triple() : DryRun.firstErrors(trial);
        problem =
            "%s, %s and %s do not fit together:\n%s".formatted(nvcc, toolkit, host.library(), why);
      }
    }
    throw new BuildException(
        problem + "\nInstall a g++ that the toolkit supports, or set hostCompiler to one.");
  }

  private static ProcessRunner.Exit trial(HostToolchain host, Toolkit toolkit, ToolProbes probes) {
    List<String> flags = Lists.concat(host.flags(), toolkit.includeFlags());
    Collections.addAll(flags, "-D__CUDACC__", "-include", "cuda_runtime_api.h");
    // This header holds the range of versions that the toolkit supports.
    Collections.addAll(flags, "-include", "crt/host_config.h");
    Collections.addAll(
        flags, "-include", "cstddef", "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__");
    Collections.addAll(flags, "-E", "-x", "c++", "/dev/null", "-o", "/dev/null");
    Optional<List<Path>> header = Optional.of(List.of(toolkit.header()));
    return probes.ask(host.driver(), flags, exit -> exit.succeeded() ? header : Optional.empty());
  }
}
