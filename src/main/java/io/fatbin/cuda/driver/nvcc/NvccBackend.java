package io.fatbin.cuda.driver.nvcc;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.arch.ArchDependence;
import io.fatbin.cuda.driver.arch.ArchTests;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.device.ParameterCheck;
import io.fatbin.cuda.driver.device.PtxRewriter;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.model.options.Mode;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.compiler.Nvcc;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The backend that compiles CUDA by running nvcc's own programs (cudafe++, cicc, ptxas) directly.
 * The module ID, which nvcc derives from the source's absolute path and its first function, is the
 * CUID here; so no arch waits for the host's pass.
 */
public final class NvccBackend implements CompilerBackend.Offloading {

  private final CompilePlan plan;
  private final Nvcc nvcc;
  private final NvccDryRun steps;
  private final CudaTools tools;
  private final GpuArch newest;
  private final ExtendedLambdas extendedLambdas;
  private final boolean sharesCicc;
  private final ArchForecast forecast;
  private final Map<GpuArch, List<GpuArch>> peersByArch = new TreeMap<>();
  private final Map<GpuArch, ArchDependence> dependences = new TreeMap<>();
  private final CompilerPass hostPass;
  private final NvccHostCompile hostCompile;
  private final Map<GpuArch, CompilerPass> devicePasses = new TreeMap<>();

  public NvccBackend(CompilePlan plan, Nvcc nvcc, boolean sharesCicc) {
    this.sharesCicc = sharesCicc;
    forecast = new ArchForecast(plan);
    this.plan = plan;
    this.nvcc = nvcc;
    extendedLambdas = new ExtendedLambdas(plan);
    steps = new NvccDryRun(plan, nvcc);
    tools = new CudaTools(plan.toolchain(), plan.options().withPtxasFlags(steps.assembler()));
    List<GpuTarget> targets = plan.toolchain().targets();
    newest = targets.getLast().arch();
    hostPass = GccPasses.pass(plan, Language.CUDA, null, steps.preprocessor(null));
    hostCompile = new NvccHostCompile(plan, hostPass, steps.hostCompiler());
    for (GpuTarget target : targets) {
      devicePasses.put(
          target.arch(),
          GccPasses.pass(plan, Language.CUDA, target.arch(), steps.preprocessor(target.arch())));
    }
  }

  @Override
  public CompilePlan plan() {
    return plan;
  }

  @Override
  public DeviceFormat format() {
    return new DeviceFormat(Offload.CUDA, plan.linksDeviceCode(), false, false);
  }

  @Override
  public String identity() {
    return new Digest()
        .add(hostPass.tool().identity())
        .addAll(devicePasses.values().stream().map(pass -> pass.tool().identity()).toList())
        .finish();
  }

  /** Editors understand clang's flags, not those of nvcc's programs. */
  @Override
  public List<String> editorLine(Source source) {
    String home = "--cuda-path=" + plan.toolchain().toolkit().home();
    return Lists.concat(
        List.of("clang++", "--cuda-host-only", home),
        plan.standardFlags(Language.CUDA),
        plan.includeFlags(),
        plan.userFlags(null),
        List.of("-x", "cuda", "-c", source.path().toString()));
  }

  @Override
  public Path device(Graph graph, Source source, GpuArch arch) {
    Command compile = compile(source, arch, false);
    List<GpuArch> peers = peersByArch.computeIfAbsent(arch, this::peersOf);
    if (peers.size() > 1) {
      Supplier<List<GpuArch>> alike = () -> forecast.alike(source.path(), arch, peers);
      compile =
          compile.withFastPath(
              new SharedCicc(
                  arch,
                  plan.directory(),
                  compile.fastPath(),
                  alike,
                  each -> compile(source, each, true),
                  dependences.computeIfAbsent(peers.getFirst(), this::dependence)));
    }
    return graph.output(
        plan.options().debug() == DebugInfo.NONE ? compile : PtxRewriter.after(compile));
  }

  /** The archs whose flags differ from this one's in the arch alone. */
  private List<GpuArch> peersOf(GpuArch arch) {
    return devicePasses.keySet().stream()
        .filter(other ->
            other.equals(arch)
                || (mayShare(arch) && mayShare(other) && anyArch(other).equals(anyArch(arch))))
        .toList();
  }

  /** The preprocessor's flags, with the user's, and without the arch. */
  private List<String> anyArch(GpuArch arch) {
    List<String> flags = new ArrayList<>(requireNonNull(devicePasses.get(arch)).flags());
    flags.remove("-D__CUDA_ARCH__=" + arch.number() * 10);
    return Lists.concat(flags, plan.userFlags(arch));
  }

  private ArchDependence dependence(GpuArch arch) {
    return new ArchDependence(
        plan, requireNonNull(devicePasses.get(arch)), PreprocessedText.OF_GENERATIONS);
  }

  private boolean mayShare(GpuArch arch) {
    return sharesCicc
        && arch.suffix().isEmpty()
        && arch.number() >= ArchTests.OLDEST
        && !plan.request().pipeline().lto()
        && plan.options().debug() != DebugInfo.FULL;
  }

  /**
   * From the source to PTX and the stubs; if shared, under other names and with the device code.
   */
  private Command compile(Source source, GpuArch arch, boolean shared) {
    Function<String, Path> file =
        suffix -> plan.paths().device(source, arch, (shared ? "shared." : "") + suffix);
    List<Path> outputs = new ArrayList<>(List.of(file.apply("ptx"), file.apply("stub.c")));
    List<String> arguments = new ArrayList<>(steps.deviceCompiler(arch));
    arguments.addAll(List.of("--include_file_name", name(includedFatbin(source))));
    arguments.addAll(List.of("--stub_file_name", outputs.get(1).toString()));
    arguments.addAll(List.of("--gen_c_file_name", file.apply("c").toString()));
    arguments.addAll(List.of("--gen_device_file_name", file.apply("gpu").toString()));
    arguments.addAll(List.of("-o", outputs.getFirst().toString()));
    if (plan.request().pipeline().lto()) {
      outputs.add(file.apply("ltoir"));
      arguments.addAll(List.of("-olto", outputs.get(2).toString()));
    }
    List<Path> scratch = new ArrayList<>(List.of(file.apply("c")));
    (shared ? outputs : scratch).add(file.apply("gpu"));
    CompilerPass pass = requireNonNull(devicePasses.get(arch));
    return afterPreprocessor(pass, source, nvcc.deviceCompiler(), arguments, outputs, file)
        .withScratch(scratch);
  }

  @Override
  public Path assemble(Graph graph, Source source, GpuArch arch, Supplier<Path> text) {
    return plan.assemble(graph, tools, source, arch, text.get());
  }

  @Override
  public Path bundle(Graph graph, Source source, List<DeviceImage> images) {
    Map<GpuArch, Path> forLto = new TreeMap<>();
    if (plan.request().pipeline().lto()) {
      for (GpuArch arch : devicePasses.keySet()) {
        forLto.put(arch, plan.paths().device(source, arch, "ltoir"));
      }
    }
    boolean rdc = plan.request().pipeline().rdc();
    Path fatbin = plan.paths().device(source, ".fatbin");
    return graph.output(
        tools.bundleForNvcc(source.name(), images, forLto, rdc, steps.bundler(), fatbin));
  }

  @Override
  public Path host(Graph graph, Source source, @Nullable Path embedded, boolean assemble) {
    Path stubs = plan.paths().device(source, newest, "stub.c");
    if (plan.request().pipeline().mode() == Mode.HOST_ONLY) {
      device(graph, source, newest);
    }
    // It includes the stubs, and they the fatbin's header, by name: so all three lie in one folder.
    Function<String, Path> file = suffix -> plan.paths().device(source, ".host." + suffix);
    Path plain = file.apply("cpp");
    List<String> split = new ArrayList<>(steps.frontEnd());
    split.addAll(List.of("--stub_file_name", name(stubs), "--gen_c_file_name", plain.toString()));
    graph.add(
        afterPreprocessor(hostPass, source, nvcc.frontEnd(), split, List.of(plain), file)
            .withPostProcessor("device code left out", NvccHostSource::withoutDeviceCode));
    return hostCompile.add(
        graph, source, List.of(plain, stubs), includedFatbin(source), embedded, assemble);
  }

  @Override
  public void checkParameters(Source source, Elf object, Map<GpuArch, Path> texts, Path scratch)
      throws IOException {
    Map<ParameterCheck.Parameter, Long> onHost = NvccHostSource.parameterSizes(object);
    for (Map.Entry<GpuArch, Path> ptx : texts.entrySet()) {
      ParameterCheck.run(source, onHost, ptx.getKey(), ptx.getValue());
    }
  }

  /** One job that preprocesses, and hands the text to one of NVIDIA's front ends. */
  private Command afterPreprocessor(
      CompilerPass pass,
      Source source,
      Tool tool,
      List<String> flags,
      List<Path> outputs,
      Function<String, Path> file) {
    Path text = file.apply("ii");
    Path id = file.apply("id");
    Label label = new Label("compile", source.name(), pass.variant());
    List<String> arguments = new ArrayList<>(flags);
    arguments.addAll(List.of("--orig_src_file_name", source.path().toString()));
    arguments.addAll(List.of("--orig_src_path_name", source.path().toString()));
    arguments.addAll(List.of("--module_id_file_name", id.toString(), text.toString()));
    return pass.command(label, List.of("-E"), source.path(), List.of(), text)
        .then(tool, arguments, outputs)
        .withText(id, "_" + plan.cuidName(source))
        .withScratch(List.of(id))
        .withFastPath(extendedLambdas.without(source.path(), () -> preprocessor(source)));
  }

  private Command preprocessor(Source source) {
    Label label = new Label("preprocess", source.name(), CompilerPass.HOST);
    return hostPass.command(
        label, List.of("-E"), source.path(), List.of(), plan.paths().host(source, ".ii"));
  }

  private Path includedFatbin(Source source) {
    return plan.paths().device(source, ".fatbin.h");
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
  }
}
