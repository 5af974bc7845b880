package io.fatbin.cuda.driver.clang;

import io.fatbin.cuda.driver.arch.ArchTests;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.flags.FlagFiles;
import io.fatbin.cuda.driver.includes.HeaderSearchPath;
import io.fatbin.cuda.driver.pch.Preambles;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.clang.ClangCompiler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds clang's commands for one language: a host pass, and a device pass for each arch. */
final class ClangPasses {
  /** Errors to clang, and at most warnings to nvcc and GCC. The code means the same to all. */
  private static final List<String> ACCEPTED_BY_NVCC =
      List.of(
          "c++11-narrowing",
          "register",
          "reserved-user-defined-literal",
          "missing-template-arg-list-after-template-kw",
          "elaborated-enum-class");

  private final CompilePlan plan;
  private final ClangCompiler compiler;
  private final Preambles preambles;
  private final Language language;
  private final Dialect dialect;
  private final RemappedSources remapped;
  private final Map<String, CompilerPass> passes = new TreeMap<>();
  private final Map<String, CompilerPass> commonPasses = new TreeMap<>();

  /**
   * What a kind of offloading adds.
   *
   * @param name the language, as {@code -x} takes it
   * @param flags for the host's pass, or with an arch for that device's
   * @param last flags that follow the user's
   * @param deviceAction where a device's pass stops, as far as that changes its front end's flags
   * @param devicePreambles whether a device's pass can use preambles
   */
  record Dialect(
      Offload offload,
      String name,
      Function<@Nullable GpuArch, List<String>> flags,
      List<String> last,
      List<String> deviceAction,
      boolean devicePreambles) {}

  ClangPasses(CompilePlan plan, Preambles preambles, Language language, Dialect dialect) {
    this.plan = plan;
    this.compiler = plan.clang();
    this.preambles = preambles;
    this.language = language;
    this.dialect = dialect;
    this.remapped = new RemappedSources(plan);
  }

  RemappedSources remapped() {
    return remapped;
  }

  /** The flags that choose one side of a CUDA or HIP source. */
  static List<String> side(CompilePlan plan, @Nullable GpuArch arch, List<String> forRdc) {
    GpuArch named = arch == null ? plan.toolchain().targets().getFirst().arch() : arch;
    // Which of these a pass has no use for differs between clang's versions.
    List<String> flags = new ArrayList<>(List.of("--start-no-unused-arguments", "-fuse-cuid=none"));
    flags.add(arch == null ? "--cuda-host-only" : "--cuda-device-only");
    flags.add("--cuda-gpu-arch=" + named);
    flags.addAll(plan.request().pipeline().rdc() ? forRdc : List.of());
    flags.add("--end-no-unused-arguments");
    return flags;
  }

  /** The flags that make a host pass take in its device code. */
  static List<String> embedding(DeviceFormat format, Path embedded) {
    return format.packaged()
        ? List.of("-Xclang", "-fembed-offload-object=" + embedded)
        : List.of("-Xclang", "-fcuda-include-gpubinary", "-Xclang", embedded.toString());
  }

  String identity() {
    List<GpuTarget> targets =
        dialect.offload() == Offload.NONE ? List.of() : plan.toolchain().targets();
    List<Runnable> dryRuns = new ArrayList<>(List.of(() -> frontEnd(null, flags(null))));
    for (GpuTarget target : targets) {
      dryRuns.add(() -> frontEnd(target.arch(), flags(target.arch())));
    }
    plan.toolchain().askAhead(dryRuns, Runnable::run);
    Digest digest = new Digest().add(pass(null).tool().identity());
    for (GpuTarget target : targets) {
      digest.add(pass(target.arch()).tool().identity());
    }
    return digest.finish();
  }

  /** The host's pass, from the source to an object or to assembly. */
  Command host(Source source, DeviceFormat format, @Nullable Path embedded, boolean assemble) {
    List<String> more = new ArrayList<>(List.of(assemble ? "-c" : "-S"));
    more.addAll(embedded == null ? List.of() : embedding(format, embedded));
    Path output = plan.paths().host(source, assemble ? ".o" : ".s");
    return compile(source, null, more, embedded == null ? List.of() : List.of(embedded), output);
  }

  Command compile(
      Source source, @Nullable GpuArch arch, List<String> more, List<Path> inputs, Path output) {
    CompilerPass pass = pass(arch);
    List<String> arguments = new ArrayList<>(more);
    if (language.isForGpus()) {
      // Clang 19's driver drops -cuid from a host-only compile, so it goes past the driver.
      plan.cuid(source).ifPresent(id -> arguments.addAll(List.of("-Xclang", "-cuid=" + id)));
    }
    String variant = dialect.offload() == Offload.NONE ? "" : pass.variant();
    Label label = new Label("compile", source.name(), variant);
    List<Path> read = new ArrayList<>(inputs);
    if (dialect.offload() == Offload.CUDA) {
      arguments.addAll(remapped.flags(source));
      remapped.copyOf(source).ifPresent(read::add);
    }
    Command command = pass.command(label, arguments, source.path(), read, output);
    // A driver that runs two front ends cannot give each its own preamble.
    return pass.isOpenMpDevice()
        ? command
        : command.withFastPath(fastPath(source, pass, common(pass)));
  }

  /** The archs that could share an arch's front end: they differ from it in the processor alone. */
  List<GpuArch> peersOf(GpuArch arch) {
    List<GpuArch> peers = new ArrayList<>();
    for (GpuTarget target : plan.toolchain().targets()) {
      GpuArch other = target.arch();
      if (other.equals(arch)
          || (mayShare(arch) && mayShare(other) && anyArch(other).equals(anyArch(arch)))) {
        peers.add(other);
      }
    }
    return peers;
  }

  /** The front end's flags without the arch. The plugin replaces clang's own list of archs. */
  private List<String> anyArch(GpuArch arch) {
    List<String> flags = new ArrayList<>(pass(arch).frontEnd());
    flags.removeAll(List.of(arch.toString(), "-D__CUDA_ARCH_LIST__=" + arch.number() * 10));
    return flags;
  }

  private boolean mayShare(GpuArch arch) {
    return preambles.isEnabled()
        && arch.suffix().isEmpty()
        && arch.number() >= ArchTests.OLDEST
        && !FlagFiles.askForSideFiles(userFlags(arch));
  }

  /** The precompiled-header fast path of a device's pass that runs without clang's driver. */
  @Nullable FastPath frontEndFastPath(Source source, GpuArch arch) {
    return fastPath(source, pass(arch).withoutDriver(), common(pass(arch)).withoutDriver());
  }

  private @Nullable FastPath fastPath(Source source, CompilerPass pass, CompilerPass common) {
    return preambles
        .planner(language, pass(null), compiler.clang().major())
        .filter(planner -> pass.preambles())
        .map(planner -> planner.fastPath(pass, common, source.path()))
        .orElse(null);
  }

  /** The flags for the preamble with which a source's host pass has just succeeded, if any. */
  List<String> hostPreamble(Source source) {
    return preambles
        .planner(language, pass(null), compiler.clang().major())
        .map(planner -> planner.usedOnHost(source.path()))
        .orElse(List.of());
  }

  CompilerPass pass(@Nullable GpuArch arch) {
    return passes.computeIfAbsent(
        arch == null ? CompilerPass.HOST : arch.toString(), variant -> probe(variant, arch));
  }

  private CompilerPass probe(String variant, @Nullable GpuArch arch) {
    List<String> flags = flags(arch);
    return describe(variant, flags, frontEnd(arch, flags), userFlags(arch));
  }

  private List<String> frontEnd(@Nullable GpuArch arch, List<String> flags) {
    List<String> probe = new ArrayList<>(flags);
    probe.addAll(arch == null ? List.of("-S") : dialect.deviceAction());
    probe.addAll(List.of("/dev/null", "-o", "-"));
    return plan.toolchain().dryRun(probe, CompilerPass.PARAMETERS).command();
  }

  private List<String> userFlags(@Nullable GpuArch arch) {
    List<String> user = plan.userFlags(arch);
    user.addAll(0, language.isForGpus() ? plan.options().flags().cuda() : List.of());
    return user;
  }

  /** A pass without the header folders that differ between modules: those with relative paths. */
  private CompilerPass common(CompilerPass pass) {
    return commonPasses.computeIfAbsent(
        pass.variant(),
        variant -> {
          List<String> flags = new ArrayList<>(pass.flags());
          List<String> frontEnd = new ArrayList<>(pass.frontEnd());
          for (Path folder : plan.context().includeDirectories(plan.request())) {
            int at = Collections.indexOfSubList(frontEnd, List.of("-I", folder.toString()));
            if (!folder.isAbsolute() && at >= 0) {
              flags.remove("-I" + folder);
              frontEnd.subList(at, at + 2).clear();
            }
          }
          return describe(variant, flags, frontEnd, pass.dependencies().userFlags());
        });
  }

  private CompilerPass describe(
      String variant, List<String> flags, List<String> frontEnd, List<String> user) {
    Toolchain toolchain = plan.toolchain();
    List<Path> toolkit = new ArrayList<>(toolchain.toolkit().includeFolders());
    toolkit.add(compiler.shim().folder());
    boolean precompiles =
        !toolchain.platform().isApple()
            && CompilerPass.allowsPreambles(frontEnd, user)
            && (variant.equals(CompilerPass.HOST) || dialect.devicePreambles());
    Tool clang = compiler.clang().tool();
    HeaderSearchPath search = HeaderSearchPath.of(frontEnd, toolkit);
    List<Path> parts = List.of(toolchain.toolkit().libdevice());
    return plan.context().pass(variant, clang, flags, frontEnd, search, user, parts, precompiles);
  }

  private List<String> flags(@Nullable GpuArch arch) {
    List<String> user = userFlags(arch);
    List<String> flags = new ArrayList<>(plan.toolchain().host().flags());
    flags.addAll(List.of("-fPIC", "-O" + plan.options().optimization()));
    flags.addAll(
        List.of("-ffile-compilation-dir=.", "-fno-crash-diagnostics", "-fno-color-diagnostics"));
    flags.addAll(plan.standardFlags(language));
    if (language != Language.C && plan.toolchain().toolkit().vendor().offload() == Offload.CUDA) {
      // Later versions mangle some templates as GCC does not.
      flags.add("-fclang-abi-compat=17");
      // Unlike -Wno-error, the pair leaves a warning that -Werror can raise again.
      ACCEPTED_BY_NVCC.forEach(name -> Collections.addAll(flags, "-Wno-" + name, "-W" + name));
    }
    boolean forPtx = arch != null && !arch.amd();
    String lines = forPtx ? "-gline-directives-only" : "-gline-tables-only";
    flags.addAll(
        switch (plan.options().debug()) {
          case NONE -> List.<String>of();
          case LINES -> List.of(lines);
          case HOST -> List.of(arch == null ? "-g" : lines);
          case FULL -> forPtx ? List.of("-g", "--cuda-noopt-device-debug") : List.of("-g");
        });
    flags.addAll(dialect.flags().apply(arch));
    flags.addAll(plan.includeFlags());
    flags.addAll(plan.prefixMap(user));
    flags.addAll(user);
    flags.addAll(dialect.last());
    flags.addAll(List.of("-x", dialect.name()));
    return flags;
  }
}
