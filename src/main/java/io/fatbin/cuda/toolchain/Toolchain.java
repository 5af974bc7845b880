package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.clang.ClangCompiler;
import io.fatbin.cuda.toolchain.compiler.Compiler;
import io.fatbin.cuda.toolchain.compiler.CompilerMatch;
import io.fatbin.cuda.toolchain.compiler.DryRun;
import io.fatbin.cuda.toolchain.compiler.HostToolchain;
import io.fatbin.cuda.toolchain.toolkit.ArchSelection;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import io.fatbin.cuda.toolchain.toolkit.ToolkitPrograms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The toolkit, the compiler and the host toolchain of a build, and the GPUs that they target. */
public final class Toolchain {
  private final ToolchainRequest choice;
  private final Toolkit toolkit;
  private final ToolkitPrograms programs;
  private final CompilerMatch match;
  private final HostToolchain host;
  private final ArchSelection archs;
  private final List<GpuTarget> targets;
  private final List<String> passedOver;
  private final Machine machine;
  private final ToolProbes probes;
  private final @Nullable ClangCompiler passedClang;
  private final Map<List<String>, DryRun> dryRuns = new ConcurrentHashMap<>();

  Toolchain(
      ToolchainRequest choice,
      ToolkitPrograms programs,
      CompilerMatch match,
      ArchSelection archs,
      List<String> passedOver,
      Machine machine,
      ToolProbes probes,
      @Nullable ClangCompiler passedClang) {
    this.choice = choice;
    this.passedClang = passedClang;
    this.toolkit = programs.toolkit();
    this.programs = programs;
    this.match = match;
    this.host = match.host();
    this.archs = archs;
    this.targets = archs.targets(match.supports());
    this.passedOver = passedOver;
    this.machine = machine;
    this.probes = probes;
  }

  /** The settings for which this toolchain was chosen. */
  public ToolchainRequest choice() {
    return choice;
  }

  public Toolkit toolkit() {
    return toolkit;
  }

  public ToolkitPrograms programs() {
    return programs;
  }

  public Compiler compiler() {
    return match.compiler();
  }

  /** The compiler, or the clang that nvcc has replaced: that still links other modules' bitcode. */
  public Optional<ClangCompiler> clang() {
    return Optional.ofNullable(compiler() instanceof ClangCompiler clang ? clang : passedClang);
  }

  /** This toolchain, as it takes the place of one with clang. */
  public Toolchain replacing(Toolchain other) {
    ClangCompiler replaced = other.clang().orElse(null);
    return new Toolchain(
        choice, programs, match, archs, other.passedOver, machine, probes, replaced);
  }

  public HostToolchain host() {
    return host;
  }

  /** False if a clean has deleted the toolkit shim. */
  public boolean isIntact() {
    return !(compiler() instanceof ClangCompiler clang) || Files.exists(clang.shim().prelude());
  }

  /** Oldest first. */
  public List<GpuTarget> targets() {
    return targets;
  }

  /** Why each clang that would have been preferred was not taken. */
  public List<String> passedOver() {
    return passedOver;
  }

  /** The archs that both the toolkit and the compiler support. */
  public List<GpuArch> supportedArchs() {
    return archs.supportedBy(match.supports());
  }

  /** What the host's compiler would run for these flags. Flags that it refuses are an error. */
  public DryRun dryRun(List<String> flags, String parameters) {
    // A file of flags may change between two goals.
    DryRun run =
        dryRuns.computeIfAbsent(
            ResponseFiles.expand(flags, probes.directory()),
            key -> DryRun.of(host.driver(), flags, machine, probes));
    if (!run.exit().succeeded() || run.command().isEmpty()) {
      throw new BuildException(
          "%s refuses a flag:\n%s\nCheck %s.",
          host.driver().executable(), DryRun.firstErrors(run.exit()), parameters);
    }
    return run;
  }

  /** See {@link ToolProbes#askAhead}. */
  public <T> void askAhead(Collection<T> questions, Consumer<T> asker) {
    probes.askAhead(questions, asker);
  }

  /** One of the host's binary utilities, such as {@code ar}. */
  public Optional<Tool> utility(String name) {
    String linker = String.valueOf(host.linker().getFileName());
    Path beside = host.linker().resolveSibling(linker.replaceFirst("ld(\\.\\w+)?$", "") + name);
    List<Path> places = Lists.concat(List.of(beside), machine.programs(name));
    return places.stream().filter(Machine::isProgram).findFirst().map(Tool::of);
  }

  /** The assembler that GCC starts. */
  public Path assembler() {
    return HostToolchain.program(host.driver(), "as", machine, probes);
  }

  /** A utility that the build cannot do without. */
  public Tool binutil(String name) {
    String missing = "This build needs %s, which was not found. Install binutils.";
    return utility(name).orElseThrow(() -> new BuildException(missing, name));
  }

  public Platform platform() {
    return Platform.of(host.triple());
  }

  /** Runs a program whose answer depends on the toolchain alone, and caches it if it succeeds. */
  public ProcessRunner.Exit ask(Tool tool, List<String> arguments) {
    Optional<List<Path>> dependsOn = Optional.of(List.of(host.driver().executable()));
    return probes.ask(tool, arguments, exit -> exit.succeeded() ? dependsOn : Optional.empty());
  }

  /** Runs a small program now, outside the graph. */
  public ProcessRunner.Exit run(Tool tool, List<String> arguments) {
    return probes.askAfresh(tool, arguments);
  }

  /** A text that changes whenever a build with this toolchain may come out differently. */
  public String identity() {
    return new Digest()
        .add(compiler().identity())
        .add(passedClang == null ? "" : passedClang.identity())
        .add(host.driver().identity() + host.driver().environment())
        .add(programs.identity())
        .add(utility("ar").map(Tool::identity).orElse(""))
        .addAll(host.flags())
        .addAll(targets)
        .add(toolkit().toString())
        .addAll(toolkit.includeFlags())
        .add(Fingerprint.ofInstalled(toolkit().libraryFolders()))
        .finish();
  }

  @Override
  public String toString() {
    return compiler() + " and " + toolkit() + " for " + Lists.join(targets);
  }
}
