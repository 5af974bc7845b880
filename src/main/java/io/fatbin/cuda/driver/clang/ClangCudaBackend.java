package io.fatbin.cuda.driver.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.arch.ArchDependence;
import io.fatbin.cuda.driver.arch.ArchTests;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.device.DeviceIrRewriter;
import io.fatbin.cuda.driver.device.IrTools;
import io.fatbin.cuda.driver.device.ParameterCheck;
import io.fatbin.cuda.driver.device.PtxBatcher;
import io.fatbin.cuda.driver.device.PtxRewriter;
import io.fatbin.cuda.driver.pch.Preambles;
import io.fatbin.cuda.engine.graph.Batcher;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The backend that compiles CUDA for NVIDIA GPUs with clang. */
public final class ClangCudaBackend extends ClangBackend implements CompilerBackend.Offloading {

  /** The tests in these change only what {@link ArchTests#usesArchSpecificCode} looks for. */
  private static final Pattern ONLY_IF_USED =
      Pattern.compile(
          "__clang_cuda_intrinsics\\.h|device_functions\\.hpp|" + ArchTests.HEADERS_OF_HALVES);

  private final NvccMacroCheck macroCheck;
  private final CudaTools tools;
  private final IrPasses irPasses;
  private @Nullable ClangHostCompile hostCompile;
  private final Map<GpuArch, List<GpuArch>> peersByArch = new HashMap<>();
  private final Map<GpuArch, Batcher> batchers = new HashMap<>();
  private final Map<GpuArch, ArchDependence> dependences = new HashMap<>();

  public ClangCudaBackend(CompilePlan plan, Preambles preambles) {
    super(plan, preambles, Language.CUDA, formatOf(plan), dialect(plan));
    tools = new CudaTools(plan.toolchain(), plan.options());
    irPasses =
        new IrPasses(
            plan,
            passes,
            frontEnd -> DeviceIrRewriter.postProcessor(compiler.clang().major(), frontEnd),
            ClangCudaBackend::backEndFlags);
    macroCheck =
        new NvccMacroCheck(
            plan.directory(),
            Lists.concat(
                plan.toolchain().toolkit().includeFolders(), List.of(compiler.shim().folder())));
  }

  private static DeviceFormat formatOf(CompilePlan plan) {
    boolean links = plan.linksDeviceCode();
    return new DeviceFormat(Offload.CUDA, links, links, links && plan.request().pipeline().lto());
  }

  private static ClangPasses.Dialect dialect(CompilePlan plan) {
    // The toolkit shim comes last, so that a stand-in never hides a real header.
    List<String> last =
        Lists.concat(plan.clang().shim().flags(), plan.clang().shim().forcedHeader());
    return new ClangPasses.Dialect(
        Offload.CUDA, "cuda", new ClangCudaFlags(plan)::of, last, List.of("-S"), true);
  }

  private static List<String> backEndFlags(List<String> frontEnd) {
    // For IR, clang does not read -ffp-contract.
    boolean fuses =
        !frontEnd.contains("-ffp-contract=off") && !frontEnd.contains("-ffp-contract=on");
    // The comments would name inlined functions, which a preamble may mangle differently.
    return Lists.concat(
        fuses ? List.of("-mllvm", "-nvptx-fma-level=2") : List.of(), List.of("-fno-verbose-asm"));
  }

  @Override
  public Path device(Graph graph, Source source, GpuArch arch) {
    passes.remapped().addJob(graph, source);
    boolean bitcode = format().bitcode();
    Path output = plan.paths().device(source, arch, bitcode ? "ll" : "ptx");
    Command compile =
        macroCheck.after(irPasses.compile(source, arch, bitcode ? "-emit-llvm" : "-S", output));
    List<GpuArch> peers = peersByArch.computeIfAbsent(arch, passes::peersOf);
    if (peers.size() > 1) {
      ArchDependence dependence =
          dependences.computeIfAbsent(
              peers.getFirst(),
              oldest -> new ArchDependence(plan, passes.pass(oldest), ONLY_IF_USED));
      Function<GpuArch, Command> frontEnds =
          each -> macroCheck.after(irPasses.frontEnd(source, each));
      compile =
          compile.withFastPath(
              new SharedFrontEnd(
                  source.path(),
                  arch,
                  compile.fastPath(),
                  peers,
                  dependence,
                  frontEnds,
                  batcher(arch)));
    }
    if (bitcode) {
      return forDeviceLink(graph, compile);
    }
    return graph.output(PtxRewriter.needed(plan.request()) ? PtxRewriter.after(compile) : compile);
  }

  private @Nullable Batcher batcher(GpuArch arch) {
    return format().bitcode() || compiler.clang().major() < PtxBatcher.OLDEST_CLANG
        ? null
        : batchers.computeIfAbsent(arch, _ -> new PtxBatcher());
  }

  @Override
  public Path assemble(Graph graph, Source source, GpuArch arch, Supplier<Path> text) {
    return format().bitcode()
        ? bitcode(graph, source, arch, text.get())
        : plan.assemble(graph, tools, source, arch, text.get());
  }

  @Override
  public Path bundle(Graph graph, Source source, List<DeviceImage> images) {
    Path fatbin = plan.paths().device(source, ".fatbin");
    return graph.output(
        tools.bundle(source.name(), images, plan.request().pipeline().rdc(), fatbin));
  }

  @Override
  public Path host(Graph graph, Source source, @Nullable Path embedded, boolean assemble) {
    passes.remapped().addJob(graph, source);
    if (embedded == null || format().packaged()) {
      return graph.output(macroCheck.after(passes.host(source, format(), embedded, assemble)));
    }
    if (hostCompile == null) {
      hostCompile = new ClangHostCompile(plan, passes, format(), macroCheck);
    }
    return hostCompile.add(graph, source, embedded, assemble);
  }

  @Override
  public void checkParameters(Source source, Elf object, Map<GpuArch, Path> texts, Path scratch)
      throws IOException {
    boolean bitcode = format().bitcode();
    Map<ParameterCheck.Parameter, Long> onHost = null;
    for (Map.Entry<GpuArch, Path> text : texts.entrySet()) {
      String code = Files.readString(text.getValue(), ISO_8859_1);
      if (bitcode ? code.contains(" byval(") : ParameterCheck.takesStructs(code)) {
        if (onHost == null) {
          onHost = new HostParameterSizes(plan, passes).of(source, scratch);
        }
        if (onHost.isEmpty()) {
          return;
        }
        Path ptx = bitcode ? lower(text.getKey(), text.getValue(), scratch) : text.getValue();
        ParameterCheck.run(source, onHost, text.getKey(), ptx);
      }
    }
  }

  /** IR does not state a struct's size, and PTX does. */
  private Path lower(GpuArch arch, Path ir, Path ptx) {
    List<String> arguments = IrTools.backEndFlags(compiler, arch);
    arguments.addAll(List.of("-O0", "-S", "-x", "ir", ir.toString(), "-o", ptx.toString()));
    ProcessRunner.Exit exit = plan.toolchain().run(compiler.clang().tool(), arguments);
    if (!exit.succeeded()) {
      throw new BuildException(exit.text());
    }
    return ptx;
  }
}
