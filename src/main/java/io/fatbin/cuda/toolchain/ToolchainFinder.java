package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.options.CompilerChoice;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Reporter;
import io.fatbin.cuda.toolchain.clang.Clang;
import io.fatbin.cuda.toolchain.clang.ClangCompiler;
import io.fatbin.cuda.toolchain.clang.ClangFinder;
import io.fatbin.cuda.toolchain.clang.ClangMatcher;
import io.fatbin.cuda.toolchain.clang.ToolkitShim;
import io.fatbin.cuda.toolchain.compiler.CompilerMatch;
import io.fatbin.cuda.toolchain.compiler.NvccMatcher;
import io.fatbin.cuda.toolchain.provision.CondaPackages;
import io.fatbin.cuda.toolchain.provision.Provisioner;
import io.fatbin.cuda.toolchain.toolkit.ArchSelection;
import io.fatbin.cuda.toolchain.toolkit.RocmFinder;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import io.fatbin.cuda.toolchain.toolkit.ToolkitFinder;
import io.fatbin.cuda.toolchain.toolkit.ToolkitPrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses the toolkit, and the newest clang that suits it and the archs, or else its nvcc. */
public final class ToolchainFinder {
  private static final int NEWEST_TOOLKIT = 13;

  private final Machine machine;
  private final ToolProbes probes;
  private final LocalCache cache;
  private final Provisioner provisioner;
  private final Reporter reporter;

  public ToolchainFinder(
      Machine machine,
      ToolProbes probes,
      LocalCache cache,
      Provisioner provisioner,
      Reporter reporter) {
    this.machine = machine;
    this.probes = probes;
    this.cache = cache;
    this.provisioner = provisioner;
    this.reporter = reporter;
  }

  public Toolchain find(ToolchainRequest choice) throws IOException {
    if ((choice.hip() || choice.openmp()) && choice.compiler() == CompilerChoice.NVCC) {
      throw new BuildException(
          "compiler is nvcc, but only clang can build %s\nRemove compiler.",
          choice.hip() ? "for AMD GPUs." : "with openmp.");
    }
    if (choice.hip() && choice.openmp()) {
      throw new BuildException(
          "openmp is supported for NVIDIA GPUs only.\nChange gpuArchs, or use HIP.");
    }
    Toolkit toolkit = toolkit(choice);
    ToolkitPrograms programs = new ToolkitPrograms(toolkit, machine, probes, reporter);
    ArchSelection archs = ArchSelection.of(choice.gpuArchs(), toolkit, programs, machine, probes);
    ToolchainRequest.Host host = host(choice.host());
    List<String> passedOver = new ArrayList<>();
    Optional<CompilerMatch> match =
        choice.compiler() == CompilerChoice.NVCC
            ? Optional.empty()
            : clang(choice, host, toolkit, archs, passedOver);
    Optional<String> untested = match.flatMap(found -> untested(found, toolkit));
    if ((match.isEmpty() || untested.isPresent()) && choice.allowsNvcc()) {
      try {
        match = Optional.of(NvccMatcher.of(host, toolkit, programs, machine, probes));
        untested.ifPresent(reason -> passedOver.addFirst(reason));
      } catch (BuildException e) {
        passedOver.add(String.valueOf(e.getMessage()));
      }
    }
    if (match.isEmpty()) {
      String reasons = String.join("\n", passedOver);
      if (choice.compiler() == CompilerChoice.NVCC) {
        throw new BuildException(reasons);
      }
      throw new BuildException(
          "%s\nChoose another clang with clangPath or clangVersion, another libstdc++ with"
              + " hostCompiler, another toolkit with %s, or other gpuArchs.",
          reasons, toolkit.vendor().pathParameter());
    }
    return new Toolchain(
        choice, programs, match.get(), archs, List.copyOf(passedOver), machine, probes, null);
  }

  /** What the conformance tests have not compared with nvcc. */
  private static Optional<String> untested(CompilerMatch match, Toolkit toolkit) {
    String notCompared = " has not been compared with nvcc.";
    if (toolkit.major() > NEWEST_TOOLKIT) {
      return Optional.of("Clang with CUDA " + toolkit.major() + notCompared);
    }
    if (match.compiler() instanceof ClangCompiler clang
        && clang.clang().major() > ClangFinder.NEWEST) {
      return Optional.of(clang.title() + notCompared);
    }
    return Optional.empty();
  }

  private Toolkit toolkit(ToolchainRequest choice) throws IOException {
    ToolchainRequest.Kit kit = choice.kit();
    if (choice.hip()) {
      return RocmFinder.find(kit.rocmPath(), machine);
    }
    String triple = choice.host().triple();
    Platform platform = Platform.of(triple.isEmpty() ? Machine.processor() : triple);
    ToolkitFinder finder = new ToolkitFinder(machine, probes, platform);
    Optional<Toolkit> installed = finder.find(kit);
    // An installed toolkit of the right version may lack the libraries for another processor.
    boolean replaceable = kit.cudaPath() == null && !kit.cudaVersion().isEmpty();
    if (installed.isPresent() && !(replaceable && installed.get().libraryFolders().isEmpty())) {
      return installed.get();
    }
    Path home =
        provisioner.install(
            CondaPackages.cuda(kit.cudaVersion(), kit.libraries(), platform.arch()));
    return finder.named(home, "cudaVersion");
  }

  private ToolchainRequest.Host host(ToolchainRequest.Host choice) throws IOException {
    Path sysroot = choice.sysroot();
    if (sysroot != null && !Files.isDirectory(sysroot)) {
      throw new BuildException("sysroot is " + sysroot + ", which is not a folder.");
    }
    if (choice.glibcVersion().isEmpty()) {
      return choice;
    }
    if (choice.compiler() != null || sysroot != null || choice.triple().contains("-apple-")) {
      throw new BuildException(
          "glibcVersion brings its own GCC and sysroot, for Linux.\n"
              + "Remove it, or remove hostCompiler and sysroot.");
    }
    String processor =
        choice.triple().isEmpty() ? Machine.processor() : Platform.of(choice.triple()).arch();
    Path home = provisioner.install(CondaPackages.gcc(choice.glibcVersion(), processor));
    String triple = processor.replace("ppc", "powerpc") + "-conda-linux-gnu";
    String compiler = home.resolve("bin/" + triple + "-g++").toString();
    return new ToolchainRequest.Host(
        compiler,
        processor.equals(Machine.processor()) ? "" : triple,
        home.resolve(triple + "/sysroot"),
        "");
  }

  private Optional<CompilerMatch> clang(
      ToolchainRequest choice,
      ToolchainRequest.Host host,
      Toolkit toolkit,
      ArchSelection archs,
      List<String> passedOver)
      throws IOException {
    ClangFinder finder = new ClangFinder(machine, probes);
    List<Clang> clangs =
        finder.find(choice.clangPath(), choice.clangVersion(), toolkit, passedOver);
    if (clangs.isEmpty() && !choice.clangVersion().isEmpty()) {
      Path home = provisioner.install(CondaPackages.clang(choice.clangVersion(), choice.hip()));
      clangs = List.of(finder.named(home.toString()));
    }
    for (Clang clang : clangs) {
      ToolkitShim shim = ToolkitShim.create(toolkit, clang, probes, cache);
      Optional<CompilerMatch> match =
          new ClangMatcher(choice, host, shim, machine, probes).of(clang, archs, passedOver);
      if (match.isPresent()) {
        return match;
      }
    }
    return Optional.empty();
  }
}
