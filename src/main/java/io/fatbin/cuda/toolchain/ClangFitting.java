package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.Probes;
import io.fatbin.cuda.engine.Runner;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.GpuTarget;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.ToolchainChoice;
import io.fatbin.cuda.model.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Tries whether a clang suits the toolkit, the archs and the host's C++ library. */
final class ClangFitting {
  private final ToolchainChoice choice;
  private final ToolchainChoice.Host hostChoice;
  private final ClangBridge bridge;
  private final Machine machine;
  private final Probes probes;

  ClangFitting(
      ToolchainChoice choice,
      ToolchainChoice.Host hostChoice,
      ClangBridge bridge,
      Machine machine,
      Probes probes) {
    this.choice = choice;
    this.hostChoice = hostChoice;
    this.bridge = bridge;
    this.machine = machine;
    this.probes = probes;
  }

  /** The fit, or else nothing and one more problem. */
  Optional<Fit> of(Clang clang, ArchChoice archs, List<String> problems) {
    if (choice.openmp() && clang.openMpRuntime().isEmpty()) {
      problems.add(
          clang
              + " has no OpenMP runtime for NVIDIA GPUs: libomptarget.so and libomptarget-nvptx*.bc"
              + " are not beside its own libraries. Debian has them in libomp-19-dev.");
      return Optional.empty();
    }
    if (choice.hip() && clang.lld().isEmpty()) {
      problems.add(
          clang
              + " has no ld.lld beside it, which links code for AMD GPUs. Debian has it in lld-"
              + clang.major()
              + ".");
      return Optional.empty();
    }
    Predicate<GpuArch> supports = arch -> supports(clang, arch);
    probes.askAhead(archs.named(), target -> supports(clang, target.arch()));
    List<GpuArch> wanted = archs.targets(supports).stream().map(GpuTarget::arch).toList();
    List<GpuArch> refused = wanted.stream().filter(supports.negate()).toList();
    if (wanted.isEmpty() || !refused.isEmpty()) {
      problems.add(
          clang
              + " cannot compile for "
              + (refused.isEmpty() ? "any arch" : Words.join(refused) + ", which gpuArchs asks for")
              + ". With "
              + bridge.toolkit()
              + " it supports: "
              + Words.join(archs.supportedBy(supports))
              + ".");
      return Optional.empty();
    }
    return host(clang, wanted.get(0), problems)
        .map(host -> new Fit(new ClangCompiler(clang, bridge), host, supports));
  }

  /**
   * Clang's list of processors names archs that its driver refuses, so this compiles an empty file.
   */
  private boolean supports(Clang clang, GpuArch arch) {
    List<String> flags = new ArrayList<>(bridge.locationFlags());
    flags.addAll(
        List.of(
            "-nogpuinc",
            "--cuda-device-only",
            "--cuda-gpu-arch=" + arch,
            "-S",
            "-o",
            "-",
            "-x",
            Words.of(bridge.toolkit().offload()),
            "/dev/null"));
    String code =
        probes
            .ask(
                clang.tool(),
                flags,
                exit ->
                    Optional.of(List.of(bridge.toolkit().header(), bridge.toolkit().libdevice())))
            .out();
    return code.contains(arch.amd() ? "--" + arch + "\"" : ".target " + arch + "\n")
        && (!choice.openmp() || clang.openMpDeviceRuntime(arch).isPresent());
  }

  /** The configured host toolchain, or clang's own choice, or else the g++ on PATH. */
  private Optional<HostToolchain> host(Clang clang, GpuArch arch, List<String> problems) {
    Optional<Path> configured =
        Optional.ofNullable(hostChoice.compiler())
            .map(name -> Gcc.named(name, machine, probes).folder());
    HostToolchain host = HostToolchain.of(clang, configured, hostChoice, machine, probes);
    // Without Apple's SDK nothing compiles, but the commands can still be printed.
    if (Platform.of(host.triple()).isApple()) {
      return Optional.of(host);
    }
    Runner.Exit trial = trial(host, arch);
    if (trial.succeeded()) {
      return Optional.of(host);
    }
    // Clang picks the newest GCC, even one that was installed without its C++ library.
    Optional<Path> onPath =
        configured.isEmpty()
            ? Gcc.probe(Gcc.names(hostChoice.triple()).get(0), machine, probes).map(Gcc::folder)
            : Optional.empty();
    if (onPath.isPresent() && !onPath.equals(host.gcc().map(Folders::real))) {
      HostToolchain other = HostToolchain.of(clang, onPath, hostChoice, machine, probes);
      if (trial(other, arch).succeeded()) {
        return Optional.of(other);
      }
    }
    problems.add(
        host.gcc().isEmpty() && !hostChoice.triple().isEmpty()
            ? clang
                + " finds no C++ library for "
                + hostChoice.triple()
                + ". Install that system's g++ (Debian's g++-"
                + hostChoice.triple()
                + "), or set sysroot."
            : clang
                + ", "
                + bridge.toolkit()
                + " and "
                + host.library()
                + " do not fit together. An empty source fails:\n"
                + DryRun.firstErrors(trial));
    return Optional.empty();
  }

  private Runner.Exit trial(HostToolchain host, GpuArch arch) {
    List<String> flags = new ArrayList<>(host.flags());
    if (choice.kit().headers()) {
      flags.addAll(bridge.toolkit().includeFlags());
      flags.addAll(bridge.flags());
      flags.addAll(bridge.forcedHeader());
      flags.addAll(
          List.of(
              "--cuda-device-only",
              "--cuda-gpu-arch=" + arch,
              "-x",
              Words.of(bridge.toolkit().offload())));
    } else {
      flags.addAll(List.of("-include", "cstddef", "-x", "c++"));
    }
    flags.addAll(List.of("-std=c++17", "-fsyntax-only", "/dev/null"));
    List<Path> witnesses = new ArrayList<>(List.of(bridge.toolkit().header()));
    host.gcc().ifPresent(gcc -> witnesses.addAll(List.of(gcc, gcc.resolve(".."))));
    // A failure is not remembered: any package that the user installs may mend it.
    return probes.ask(
        host.driver(), flags, exit -> exit.succeeded() ? Optional.of(witnesses) : Optional.empty());
  }
}
