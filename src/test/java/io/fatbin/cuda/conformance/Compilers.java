package io.fatbin.cuda.conformance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.driver.Backends;
import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.engine.Engine;
import io.fatbin.cuda.engine.Round;
import io.fatbin.cuda.engine.Workspace;
import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.engine.exec.JobSlots;
import io.fatbin.cuda.engine.exec.LocalExecutor;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.options.CompilerChoice;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.model.options.CuidPolicy;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.model.options.Emit;
import io.fatbin.cuda.model.options.Mode;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Heard;
import io.fatbin.cuda.testkit.Tools;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.ToolchainFinder;
import io.fatbin.cuda.toolchain.clang.ClangCompiler;
import io.fatbin.cuda.toolchain.provision.Provisioner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Compiles one text with clang as the plugin drives it, and with plain nvcc. */
final class Compilers {
  private static final String SOURCE = "k.cu";

  /** The settings of a build, and the flags with which nvcc is asked for the same. */
  record Variant(String arch, boolean rdc, DebugInfo debug, boolean fastMath) {
    static Variant of(String arch) {
      return new Variant(arch, false, DebugInfo.NONE, false);
    }

    List<String> nvccFlags() {
      List<String> flags = new ArrayList<>(List.of("-w", "-std=c++17", "-rdc=" + rdc));
      flags.add("-gencode=arch=%s,code=%1$s".formatted(arch.replace("sm", "compute")));
      flags.addAll(debug == DebugInfo.FULL ? List.of("-G") : List.of());
      flags.addAll(fastMath ? List.of("--use_fast_math") : List.of());
      return flags;
    }
  }

  /** What a compiler made, or else why not. */
  record Result(String text, String errors) {
    boolean failed() {
      return !errors.isEmpty();
    }
  }

  private final Path directory;
  private final LocalCache cache;
  private final Variant variant;
  private final ToolchainRequest choice;
  private final Toolchain toolchain;

  /** The properties {@code it.clang} and {@code it.cudaPath} choose other tools than the usual. */
  Compilers(Path directory, Variant variant) throws IOException {
    this.directory = directory;
    this.variant = variant;
    cache = LocalCache.open(Path.of("target", "test-cache").toAbsolutePath(), 1L << 30, false);
    String cudaPath = System.getProperty("it.cudaPath");
    choice =
        new ToolchainRequest(
            CompilerChoice.CLANG,
            ToolchainRequest.Kit.at(cudaPath == null ? null : Path.of(cudaPath)),
            System.getProperty("it.clang"),
            "",
            ToolchainRequest.Host.ANY,
            variant.arch(),
            false);
    toolchain =
        new ToolchainFinder(
                Machine.current(),
                new ToolProbes(cache, new LocalProcesses(), directory),
                cache,
                new Provisioner(directory, List.of(), true, new Heard()),
                new Heard())
            .find(choice);
  }

  Toolchain toolchain() {
    return toolchain;
  }

  int clangMajor() {
    return ((ClangCompiler) toolchain.compiler()).clang().major();
  }

  Result clangPtx(String text) throws IOException {
    return clang(text, Mode.DEVICE_ONLY, Emit.ASSEMBLY);
  }

  Result nvccPtx(String text) throws IOException {

    return nvcc(text, "-ptx");
  }

  /** Builds a program, and returns what it prints. */
  Result clangRun(String text) throws IOException {
    return run(clang(text, Mode.FULL, Emit.BINARY), "target/cuda/bin/app");
  }

  Result nvccRun(String text) throws IOException {
    return run(nvccLink(text), "oracle");
  }

  /** Builds the program "oracle". */
  Result nvccLink(String text) throws IOException {
    return nvcc(text, "-L" + toolchain.toolkit().libraryFolders().get(0));
  }

  /** The macros that nvcc gives its preprocessor, for each pass. */
  List<Map<String, String>> nvccMacros() throws IOException {
    List<Map<String, String>> passes = new ArrayList<>();
    for (String step :
        Tools.run(directory, nvccLine("--dryrun", "-c").toArray()).lines().toList()) {
      if (step.contains(" -E ")) {
        Map<String, String> macros = new TreeMap<>();
        Pattern.compile(" -D(\\w+)=?(\\S*)")
            .matcher(step)
            .results()
            .forEach(macro -> macros.put(macro.group(1), macro.group(2)));
        passes.add(macros);
      }
    }
    return passes;
  }

  Result nvcc(String text, String... action) throws IOException {
    Disk.write(directory.resolve(SOURCE), text);
    ProcessRunner.Exit exit = new LocalProcesses().run(nvccLine(action), directory, Map.of());
    return exit.succeeded()
        ? new Result(Files.readString(directory.resolve("oracle"), ISO_8859_1), "")
        : new Result("", exit.text());
  }

  private List<String> nvccLine(String... action) {
    List<String> line =
        new ArrayList<>(List.of(toolchain.programs().get("nvcc").executable().toString()));
    line.addAll(variant.nvccFlags());
    line.addAll(List.of(action));
    line.addAll(List.of("-Xcudafe=--error_limit=100000", SOURCE, "-o", "oracle"));
    return line;
  }

  private Result run(Result built, String program) throws IOException {
    return built.failed()
        ? built
        : new Result(Tools.run(directory, directory.resolve(program)), "");
  }

  private Result clang(String text, Mode mode, Emit emit) throws IOException {
    Disk.write(directory.resolve(SOURCE), text);
    Request request = request(mode, emit);
    Project project = new Project("org.example:app", directory, Path.of("target"));
    Workspace workspace =
        new Workspace(
            directory,
            project.stateDirectory(),
            cache,
            new LocalExecutor(new LocalProcesses()),
            new JobSlots(new Semaphore(1), new AtomicInteger(), () -> false),
            "version",
            Optional.empty());
    Backends backends =
        new Backends(new CompileContext(project, Imports.NONE, cache, "round", "version"), false);
    ModulePlan plan = new ModulePlan(backends, List.of(new Output(request, toolchain)));
    List<Path> wanted = new ArrayList<>();
    RunSummary summary =
        new Engine(workspace)
            .run(
                "conformance",
                new Digest().add(text).add(plan.fingerprint()).finish(),
                graph -> {
                  wanted.addAll(plan.fill(graph, Stage.LINK, List.of(request)));
                  return wanted;
                },
                new Round("round", 1, false, false, new Heard(), null));
    return summary.failures().isEmpty()
        ? new Result(Files.readString(directory.resolve(wanted.get(0)), ISO_8859_1), "")
        : new Result(
            "",
            summary.failures().stream()
                .map(RunSummary.Message::text)
                .collect(Collectors.joining()));
  }

  private Request request(Mode mode, Emit emit) {
    List<String> flags =
        List.of(
            "-w",
            "-ferror-limit=0",
            "-fno-caret-diagnostics",
            "-fno-spell-checking",
            "-fshow-overloads=best");
    return new Request(
        "app",
        new Request.Sources(Path.of("."), List.of(SOURCE), List.of()),
        choice,
        new Request.Pipeline(mode, emit, variant.rdc(), false, CuidPolicy.parse("hash"), true),
        new Request.Compilation(
            List.of(),
            List.of(),
            "c++17",
            null,
            "3",
            variant.debug(),
            variant.fastMath(),
            new Request.Flags(
                flags, List.of(), List.of(), List.of(), new TreeMap<>(), List.of(), List.of())),
        new Request.Linking(
            OutputType.EXECUTABLE, List.of(), List.of(), CudaRuntime.STATIC, false, List.of()),
        Request.Publishing.NONE);
  }
}
