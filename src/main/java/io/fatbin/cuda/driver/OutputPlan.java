package io.fatbin.cuda.driver;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.compile.OutputPaths;
import io.fatbin.cuda.driver.flags.HostLto;
import io.fatbin.cuda.driver.flags.NvccFlagTranslator;
import io.fatbin.cuda.driver.link.LinkerWrapper;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Keys;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.model.options.CuidPolicy;
import io.fatbin.cuda.model.options.Embedded;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.EnumNames;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.Toolchain;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Plans the build of one executable or library: its sources, its actions and their jobs. */
public final class OutputPlan {
  private final CompileContext context;
  private final Request request;
  private final Toolchain toolchain;
  private final OutputPaths paths;
  private final List<Source> sources;
  private final CompilePlan plan;
  private final Map<String, CompilerBackend> backendBySource = new HashMap<>();
  private final List<CompilerBackend> backendByGroup = new ArrayList<>();

  public OutputPlan(Backends backends, Output output, OutputPaths paths) {
    this(backends, output, paths, source -> true);
  }

  /** Plans for some of the output's sources. */
  public OutputPlan(Backends backends, Output output, OutputPaths paths, Predicate<Source> chosen) {
    this.context = backends.context();
    this.toolchain = output.toolchain();
    this.request = NvccFlagTranslator.of(output.request(), toolchain.compiler().takesNvccFlags());
    this.paths = paths;
    this.plan = new CompilePlan(context, request, toolchain, paths);
    this.sources = SourceScanner.scan(plan).stream().filter(chosen).toList();
    for (SourceGroup group : SourceGroup.of(output.request(), sources)) {
      Request translated =
          NvccFlagTranslator.of(group.request(), toolchain.compiler().takesNvccFlags());
      CompilePlan ofGroup =
          new CompilePlan(
              context, HostLto.forLanguage(translated, group.language()), toolchain, paths);
      CompilerBackend backend = backends.of(ofGroup, group.language());
      backendByGroup.add(backend);
      group.sources().forEach(source -> backendBySource.put(source.name(), backend));
    }
    Request.Pipeline pipeline = request.pipeline();
    boolean relocatable = backendByGroup.stream().anyMatch(each -> each.format().relocatable());
    LinkerWrapper.check(request, toolchain, relocatable);
    if (pipeline.rdc()
        && pipeline.cuid().kind() == CuidPolicy.Kind.FIXED
        && sources.stream().filter(this::offloads).count() > 1) {
      throw new BuildException(
          "cuid is fixed, but with rdc each source needs an ID of its own, or their file-local"
              + " device variables collide.\n"
              + "Use cuid=hash.");
    }
    if (context.project().buildDirectory().toString().contains(",")) {
      throw new BuildException(
          "The build directory %s has a comma, which fatbinary cannot take. Choose another.",
          context.project().buildDirectory());
    }
  }

  Request request() {
    return request;
  }

  public List<Source> sources() {
    return sources;
  }

  List<String> editorLine(Source source) {
    return backend(source).editorLine(source);
  }

  /** Equal only for plans whose compile jobs are equal. */
  public String compileFingerprint() {

    Digest digest = new Digest().add(request.compiled()).add(toolchain.identity());
    sources.forEach(
        source -> digest.add(source.name() + (source.sets().isEmpty() ? "" : source.path())));
    backendByGroup.forEach(backend -> digest.add(backend.identity()));
    boolean random = request.pipeline().cuid().kind() == CuidPolicy.Kind.RANDOM;
    return digest.add(random ? context.round() : "").finish();
  }

  public String linkFingerprint() {
    return Keys.of(request.linking())
        + (request.pipeline().links() ? LinkerWrapper.identity(toolchain, request) : "");
  }

  List<String> phases() {
    return PhasePrinter.print(actions().roots(), toolchain.host().triple());
  }

  /** The results of each stage but the link. */
  public record Compiled(
      List<Path> images,
      List<Path> fatbins,
      List<Path> host,
      Map<Path, DeviceFormat> relocatable,
      List<Path> checks) {
    public List<Path> of(Stage stage) {
      return switch (stage) {
        case DEVICE_COMPILE -> images;
        case FATBIN -> fatbins.isEmpty() ? images : fatbins;
        case HOST_COMPILE -> Lists.concat(host, checks);
        case COMPILE, LINK -> Lists.concat(images, fatbins, host, checks);
      };
    }
  }

  public Compiled addCompileJobs(Graph graph) {
    ActionGraph actions = actions();

    JobBuilder jobs = new JobBuilder(plan, this::backend, graph);
    graph.sweep(paths::isCompiled);
    List<Path> images = jobs.results(actions.images());
    List<Path> fatbins = jobs.results(actions.fatbins());
    List<Path> host = jobs.results(actions.hostResults());
    Map<Path, DeviceFormat> relocatable = new LinkedHashMap<>();
    for (int i = 0; i < host.size(); i++) {
      DeviceFormat format = backend(sources.get(i)).format();
      if (format.relocatable()) {
        relocatable.put(host.get(i), format);
      }
    }
    return new Compiled(
        images, fatbins, host, relocatable, jobs.launchChecks(actions.hostResults()));
  }

  public void addLink(
      Graph graph, Compiled compiled, Map<String, BuiltLibrary> libraries, Path binary) {
    graph.add(
        LinkerWrapper.job(
            new LinkPlan(
                request,
                toolchain,
                context.project(),
                paths.link(EnumNames.of(request.linking().type())),
                compiled.host(),
                compiled.relocatable(),
                compiled.checks(),
                binary,
                libraries,
                false)));
  }

  List<DeviceFiles> deviceFiles(Path scratch) {
    List<DeviceFiles> files = new ArrayList<>();
    for (Source source : sources.stream().filter(this::offloads).toList()) {
      for (GpuTarget target : toolchain.targets()) {
        files.add(DeviceFiles.of(backend(source).plan(), source, target.arch(), scratch));
      }
    }
    return files;
  }

  boolean hasDeviceCode() {
    return sources.stream().anyMatch(this::offloads);
  }

  /** The device images of one kind, by the names of their resources. */
  Map<String, Path> images(Embedded kind) {
    List<String> suffixes =
        switch (kind) {
          case LIBRARY -> List.of();
          case FATBIN -> List.of(".fatbin");
          case PTX -> List.of("." + toolchain.targets().getFirst().arch() + ".ptx");
          case CUBIN ->
              toolchain.targets().stream()
                  .filter(GpuTarget::cubin)
                  .map(target -> "." + target.arch() + ".cubin")
                  .toList();
        };
    if (kind != Embedded.LIBRARY
        && !backendByGroup.stream().allMatch(backend -> backend.makes(kind))) {
      throw new BuildException(
          "embed asks for %s, which this build does not make.\n"
              + "For AMD GPUs there is only fatbin; with lto, or HIP's rdc, only library.",
          EnumNames.of(kind));
    }
    if (kind != Embedded.LIBRARY && (suffixes.isEmpty() || !hasDeviceCode())) {
      throw new BuildException(
          "embed asks for %s, but %s",
          EnumNames.of(kind),
          hasDeviceCode() ? "gpuArchs asks for PTX alone." : "there is no CUDA source.");
    }
    Map<String, Path> images = new TreeMap<>();
    for (Source source : sources.stream().filter(this::offloads).toList()) {
      String stem = source.name().replaceFirst("\\.[^.]*$", "");
      for (String suffix : suffixes) {
        images.put(stem + (kind == Embedded.PTX ? ".ptx" : suffix), paths.device(source, suffix));
      }
    }
    return images;
  }

  private ActionGraph actions() {
    return new ActionGraph(
        request.pipeline(), toolchain.targets(), sources, source -> backend(source).format());
  }

  private CompilerBackend backend(Source source) {
    return requireNonNull(backendBySource.get(source.name()));
  }

  private boolean offloads(Source source) {
    return backend(source).format().offload() != Offload.NONE;
  }
}
