package io.fatbin.cuda.toolchain.clang;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.EnumNames;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.compiler.CompilerMatch;
import io.fatbin.cuda.toolchain.compiler.DryRun;
import io.fatbin.cuda.toolchain.compiler.Gcc;
import io.fatbin.cuda.toolchain.compiler.HostToolchain;
import io.fatbin.cuda.toolchain.toolkit.ArchSelection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Tests whether a clang works with the toolkit, the GPU archs and the host's C++ library. */
public final class ClangMatcher {
  private final ToolchainRequest choice;
  private final ToolchainRequest.Host hostChoice;
  private final ToolkitShim shim;
  private final Machine machine;
  private final ToolProbes probes;

  public ClangMatcher(
      ToolchainRequest choice,
      ToolchainRequest.Host hostChoice,
      ToolkitShim shim,
      Machine machine,
      ToolProbes probes) {
    this.choice = choice;
    this.hostChoice = hostChoice;
    this.shim = shim;
    this.machine = machine;
    this.probes = probes;
  }

  /** The match; or else empty, with the reason added to the problems. */
  public Optional<CompilerMatch> of(Clang clang, ArchSelection archs, List<String> problems) {
    if (choice.openmp() && clang.openMpRuntime().isEmpty()) {
      problems.add(
          clang
              + " has no OpenMP runtime for NVIDIA GPUs: libomptarget.so and libomptarget-nvptx*.bc"
              + " are not beside its own libraries. Debian has them in libomp-19-dev.");
      return Optional.empty();
    }
    if (choice.hip() && clang.lld().isEmpty()) {
      problems.add(
          "%s has no ld.lld beside it, which links code for AMD GPUs. Debian has it in lld-%s."
              .formatted(clang, clang.major()));
      return Optional.empty();
    }
    Predicate<GpuArch> supports = arch -> supports(clang, arch);
    probes.askAhead(archs.named(), target -> supports(clang, target.arch()));
    List<GpuArch> wanted = archs.targets(supports).stream().map(GpuTarget::arch).toList();
    List<GpuArch> refused = wanted.stream().filter(supports.negate()).toList();
    if (wanted.isEmpty() || !refused.isEmpty()) {
      String what =
          refused.isEmpty() ? "any arch" : Lists.join(refused) + ", which gpuArchs asks for";
      problems.add(
          "%s cannot compile for %s. With %s it supports: %s."
              .formatted(clang, what, shim.toolkit(), Lists.join(archs.supportedBy(supports))));
      return Optional.empty();
    }
    return host(clang, wanted.getFirst(), problems)
        .map(host -> new CompilerMatch(new ClangCompiler(clang, shim), host, supports));
  }

  /** Compiles an empty file, as clang's list of processors has archs that its driver refuses. */
  private boolean supports(Clang clang, GpuArch arch) {
    List<String> flags = new ArrayList<>(shim.locationFlags());
    Collections.addAll(flags, "-nogpuinc", "--cuda-device-only", "--cuda-gpu-arch=" + arch);
    Collections.addAll(flags, "-S", "-o", "-", "-x", language(), "/dev/null");
    List<Path> dependsOn = List.of(shim.toolkit().header(), shim.toolkit().libdevice());
    String code = probes.ask(clang.tool(), flags, exit -> Optional.of(dependsOn)).out();
    return code.contains(arch.amd() ? "--" + arch + "\"" : ".target " + arch + "\n")
        && (!choice.openmp() || clang.openMpDeviceRuntime(arch).isPresent());
  }

  private String language() {
    return EnumNames.of(shim.toolkit().vendor().offload());
  }

  /** The configured host toolchain, or clang's own choice, or else the g++ on PATH. */
  private Optional<HostToolchain> host(Clang clang, GpuArch arch, List<String> problems) {
    Optional<Path> configured =
        Optional.ofNullable(hostChoice.compiler())
            .map(name -> Gcc.named(name, machine, probes).folder());
    HostToolchain host =
        HostToolchain.ofClang(clang.tool(), configured, hostChoice, machine, probes);
    // Without Apple's SDK nothing compiles, but the commands can still be printed.
    if (Platform.of(host.triple()).isApple()) {
      return Optional.of(host);
    }
    ProcessRunner.Exit trial = trial(clang, host, arch);
    if (trial.succeeded()) {
      return Optional.of(host);
    }
    // Clang picks the newest GCC, even one that was installed without its C++ library.
    Optional<Path> onPath =
        configured.isEmpty()
            ? Gcc.probe(Gcc.names(hostChoice.triple()).getFirst(), machine, probes).map(Gcc::folder)
            : Optional.empty();
    if (onPath.isPresent() && !onPath.equals(host.gcc().map(Folders::real))) {
      HostToolchain other =
          HostToolchain.ofClang(clang.tool(), onPath, hostChoice, machine, probes);
      if (trial(clang, other, arch).succeeded()) {
        return Optional.of(other);
      }
    }
    String triple = hostChoice.triple();
    if (host.gcc().isEmpty() && !triple.isEmpty()) {
      String remedy = "Install that system's g++ (Debian's g++-" + triple + "), or set sysroot.";
      problems.add(clang + " finds no C++ library for " + triple + ". " + remedy);
    } else {
      problems.add(
          "%s, %s and %s do not fit together. An empty source fails:\n%s"
              .formatted(clang, shim.toolkit(), host.library(), DryRun.firstErrors(trial)));
    }
    return Optional.empty();
  }

  private ProcessRunner.Exit trial(Clang clang, HostToolchain host, GpuArch arch) {
    List<String> flags = new ArrayList<>(host.flags());
    if (choice.kit().headers()) {
      flags.addAll(Lists.concat(shim.toolkit().includeFlags(), shim.flags(), shim.forcedHeader()));
      flags.addAll(List.of("--cuda-device-only", "--cuda-gpu-arch=" + arch, "-x", language()));
    } else {
      flags.addAll(List.of("-include", "cstddef", "-x", "c++"));
    }
    // A misfit shows in a missing header or in a declaration, and the bodies take half the time.
    if (clang.major() >= 22) {
      flags.addAll(List.of("-Xclang", "-skip-function-bodies"));
    }
    flags.addAll(List.of("-std=c++17", "-fsyntax-only", "/dev/null"));
    List<Path> dependsOn = new ArrayList<>(List.of(shim.toolkit().header()));
    host.gcc().ifPresent(gcc -> dependsOn.addAll(List.of(gcc, gcc.resolve(".."))));
    // A failure is not remembered: any package that the user installs may mend it.
    return probes.expectSuccess(host.driver(), flags, dependsOn);
  }
}
