package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.Cache;
import io.fatbin.cuda.engine.Probes;
import io.fatbin.cuda.engine.Runner;
import io.fatbin.cuda.model.ArchList;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.GpuTarget;
import io.fatbin.cuda.model.Reporter;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses the newest clang that suits the toolkit, the archs and the host's C++ library. */
public final class ToolchainFinder {
  private final Machine machine;
  private final Probes probes;
  private final Cache cache;
  private final Reporter reporter;

  public ToolchainFinder(Machine machine, Probes probes, Cache cache, Reporter reporter) {
    this.machine = machine;
    this.probes = probes;
    this.cache = cache;
    this.reporter = reporter;
  }

  public Toolchain find(Request.ToolchainChoice choice) throws IOException {
    Toolkit toolkit = new ToolkitFinder(machine, probes).find(choice.cudaPath());
    ToolkitPrograms programs = new ToolkitPrograms(toolkit, machine, probes, reporter);
    List<GpuArch> known = programs.archs();
    ArchList list = parse(choice.gpuArchs(), toolkit, known);
    List<GpuTarget> named = new ArrayList<>(list.targets());
    if (list.keywords().contains(ArchList.Keyword.NATIVE)) {
      named.addAll(InstalledGpus.targets(programs, machine, probes));
    }
    List<GpuArch> unknown =
        named.stream().map(GpuTarget::arch).filter(arch -> !known.contains(arch)).toList();
    if (!unknown.isEmpty()) {
      throw new BuildException(
          "gpuArchs asks for "
              + Words.join(unknown)
              + ", which the toolkit does not support.\n"
              + supports(toolkit, known)
              + "\nChange gpuArchs, or set cudaPath to another toolkit.");
    }
    ClangBridge bridge = ClangBridge.create(toolkit, cache);
    List<String> passedOver = new ArrayList<>();
    for (Clang clang : new ClangFinder(machine, probes).find(choice.clangPath())) {
      ArchSupport support = new ArchSupport(known, clang, bridge, probes);
      List<GpuTarget> targets = support.expand(named, list.keywords());
      List<GpuArch> refused =
          targets.stream().map(GpuTarget::arch).filter(arch -> !support.supports(arch)).toList();
      if (targets.isEmpty() || !refused.isEmpty()) {
        passedOver.add(
            clang
                + " cannot compile for "
                + (refused.isEmpty()
                    ? "any arch"
                    : Words.join(refused) + ", which gpuArchs asks for")
                + ". With "
                + toolkit
                + " it supports: "
                + Words.join(support.all())
                + ".");
        continue;
      }
      Optional<HostToolchain> host =
          fittingHost(clang, choice.hostCompiler(), bridge, targets.get(0).arch(), passedOver);
      if (host.isPresent()) {
        return new Toolchain(
            bridge, programs, clang, host.get(), targets, List.copyOf(passedOver), machine, probes);
      }
    }
    throw new BuildException(
        String.join("\n", passedOver)
            + "\n"
            + "Choose another clang with clangPath, another libstdc++ with hostCompiler, another"
            + " toolkit with cudaPath, or other gpuArchs.");
  }

  private static ArchList parse(String text, Toolkit toolkit, List<GpuArch> known) {
    try {
      return ArchList.parse(text);
    } catch (BuildException e) {
      throw new BuildException(e.getMessage() + "\n" + supports(toolkit, known), e);
    }
  }

  private static String supports(Toolkit toolkit, List<GpuArch> known) {
    return toolkit + " supports: " + Words.join(known) + ".";
  }

  /** The configured host toolchain, or clang's own choice, or else the g++ on PATH. */
  private Optional<HostToolchain> fittingHost(
      Clang clang,
      @Nullable String hostCompiler,
      ClangBridge bridge,
      GpuArch arch,
      List<String> problems) {
    Optional<Path> configured = Optional.empty();
    if (hostCompiler != null) {
      configured =
          Optional.of(
              HostToolchain.folderOf(hostCompiler, machine, probes)
                  .orElseThrow(
                      () ->
                          new BuildException(
                              "hostCompiler is "
                                  + hostCompiler
                                  + ", which is no working GCC.\n"
                                  + "Set it to a g++, such as /usr/bin/g++-12, or remove it.")));
    }
    HostToolchain host = HostToolchain.of(clang, configured, machine, probes);
    Runner.Exit trial = trial(clang, host, bridge, arch);
    if (trial.succeeded()) {
      return Optional.of(host);
    }
    // Clang picks the newest GCC, even one that was installed without its C++ library.
    Optional<Path> onPath =
        hostCompiler == null ? HostToolchain.folderOf("g++", machine, probes) : Optional.empty();
    if (onPath.isPresent() && !onPath.equals(host.gcc().map(Folders::real))) {
      HostToolchain other = HostToolchain.of(clang, onPath, machine, probes);
      if (trial(clang, other, bridge, arch).succeeded()) {
        return Optional.of(other);
      }
    }
    problems.add(
        clang
            + ", "
            + bridge.toolkit()
            + " and "
            + host.library()
            + " do not fit together. An empty CUDA source fails:\n"
            + firstErrors(trial));
    return Optional.empty();
  }

  private Runner.Exit trial(Clang clang, HostToolchain host, ClangBridge bridge, GpuArch arch) {
    List<String> flags = new ArrayList<>(host.flags());
    flags.addAll(bridge.includeFlags());
    flags.addAll(bridge.cudaFlags());
    flags.addAll(
        List.of(
            "--cuda-device-only",
            "--cuda-gpu-arch=" + arch,
            "-std=c++17",
            "-fsyntax-only",
            "-x",
            "cuda",
            "/dev/null"));
    List<Path> witnesses = new ArrayList<>(List.of(bridge.toolkit().header()));
    host.gcc().ifPresent(gcc -> witnesses.addAll(List.of(gcc, gcc.resolve(".."))));
    // A failure is not remembered: any package that the user installs may mend it.
    return probes.ask(
        clang.tool(), flags, exit -> exit.succeeded() ? Optional.of(witnesses) : Optional.empty());
  }

  static String firstErrors(Runner.Exit exit) {
    List<String> errors =
        exit.text().lines().filter(line -> line.contains("error")).limit(2).toList();
    return "  " + (errors.isEmpty() ? "exit code " + exit.code() : String.join("\n  ", errors));
  }
}
