package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.link.Library;
import io.fatbin.cuda.driver.link.LinkPlan;
import io.fatbin.cuda.driver.link.LinkerWrapper;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.Graph;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.CuidPolicy;
import io.fatbin.cuda.model.Embedded;
import io.fatbin.cuda.model.GpuTarget;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.Words;
import io.fatbin.cuda.toolchain.Toolchain;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Plans one output: its sources, its actions and their jobs. */
final class Driver {
  private final Context context;
  private final Request request;
  private final Toolchain toolchain;
  private final OutputPaths paths;
  private final List<Source> sources;
  private final ClangCommands clang;

  Driver(Context context, Output output, OutputPaths paths) {
    this.paths = paths;
    this.context = context;
    this.request = output.request();
    this.toolchain = output.toolchain();
    FlagRules.check(request);
    this.sources = SourceScanner.scan(context.project(), request.sources());
    this.clang = new ClangCommands(context, request, toolchain);
    Request.Pipeline pipeline = request.pipeline();
    if (pipeline.rdc() && pipeline.complete()) {
      LinkerWrapper.checkRelocatable(toolchain.targets());
    }
    if (pipeline.rdc()
        && pipeline.cuid().kind() == CuidPolicy.Kind.FIXED
        && sources.stream().filter(Driver::isCuda).count() > 1) {
      throw new BuildException(
          "cuid is fixed, but with rdc each source needs an ID of its own, or their file-local"
              + " device variables collide.\n"
              + "Use cuid=hash.");
    }
    if (context.project().buildDirectory().toString().contains(",")) {
      throw new BuildException(
          "The build directory "
              + context.project().buildDirectory()
              + " has a comma, which fatbinary cannot take. Choose another.");
    }
  }

  Request request() {
    return request;
  }

  List<Source> sources() {
    return sources;
  }

  List<String> editorLine(Source source) {
    return clang.editorLine(source);
  }

  /** Equal only for drivers whose compile jobs are equal. */
  String compileFingerprint() {
    Set<Language> languages = new TreeSet<>();
    Digest digest = new Digest().add(request.compiled()).add(toolchain.identity());
    for (Source source : sources) {
      digest.add(source.name());
      languages.add(source.language());
    }
    boolean random = request.pipeline().cuid().kind() == CuidPolicy.Kind.RANDOM;
    return digest.add(clang.identity(languages)).add(random ? context.session() : "").finish();
  }

  String linkFingerprint() {
    return request.linking().text()
        + (request.pipeline().links() ? LinkerWrapper.identity(toolchain, request) : "");
  }

  List<String> phases() {
    return PhasePrinter.print(actions().roots(), toolchain.host().triple());
  }

  /** The results of each stage but the link. */
  record Compiled(
      List<Path> images,
      List<Path> fatbins,
      List<Path> host,
      List<Path> relocatable,
      List<Path> checks) {
    List<Path> of(Stage stage) {
      return switch (stage) {
        case DEVICE_COMPILE -> images;
        case FATBIN -> fatbins.isEmpty() ? images : fatbins;
        case HOST_COMPILE -> Stream.of(host, checks).flatMap(List::stream).toList();
        case COMPILE, LINK ->
            Stream.of(images, fatbins, host, checks).flatMap(List::stream).toList();
      };
    }
  }

  Compiled addCompileJobs(Graph graph) {
    Actions actions = actions();

    JobBuilder jobs =
        new JobBuilder(
            context.project().directory(),
            request,
            paths,
            clang,
            new CudaTools(toolchain.programs(), request.compilation()),
            graph);
    graph.sweep(paths::isCompiled);
    boolean relocatable = request.pipeline().rdc() && request.pipeline().complete();
    return new Compiled(
        jobs.results(actions.images()),
        jobs.results(actions.fatbins()),
        jobs.results(actions.hostResults()),
        jobs.results(
            actions.hostResults().stream().filter(action -> relocatable && action.cuda()).toList()),
        jobs.launchChecks(actions.hostResults()));
  }

  void addLink(Graph graph, Compiled compiled, Map<String, Library> libraries) {
    Path binary = OutputPaths.binary(context.project(), request);
    graph.add(
        LinkerWrapper.job(
            new LinkPlan(
                request,
                toolchain,
                context.project(),
                paths.link(Words.of(request.linking().type())),
                compiled.host(),
                compiled.relocatable(),
                compiled.checks(),
                binary,
                libraries)));
  }

  boolean hasDeviceCode() {
    return sources.stream().anyMatch(Driver::isCuda);
  }

  /** The device images of one kind, by the names of their resources. */
  Map<String, Path> images(Embedded kind) {
    List<String> suffixes =
        switch (kind) {
          case LIBRARY -> List.of();
          case FATBIN -> List.of(".fatbin");
          case PTX -> List.of("." + toolchain.targets().get(0).arch() + ".ptx");
          case CUBIN ->
              toolchain.targets().stream()
                  .filter(GpuTarget::cubin)
                  .map(target -> "." + target.arch() + ".cubin")
                  .toList();
        };
    if (kind != Embedded.LIBRARY && (suffixes.isEmpty() || !hasDeviceCode())) {
      throw new BuildException(
          "embed asks for "
              + Words.of(kind)
              + ", but "
              + (hasDeviceCode() ? "gpuArchs asks for PTX alone." : "there is no CUDA source."));
    }
    Map<String, Path> images = new TreeMap<>();
    for (Source source : sources) {
      for (String suffix : isCuda(source) ? suffixes : List.<String>of()) {
        images.put(
            source.name().replaceFirst("\\.[^.]*$", "") + (kind == Embedded.PTX ? ".ptx" : suffix),
            paths.device(source, suffix));
      }
    }
    return images;
  }

  private Actions actions() {
    return new Actions(request.pipeline(), toolchain.targets(), sources);
  }

  private static boolean isCuda(Source source) {
    return source.language() == Language.CUDA;
  }
}
