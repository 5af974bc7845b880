package io.fatbin.cuda.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.DeviceNames;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.OffloadImage;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.device.IrText;
import io.fatbin.cuda.driver.device.LaunchCheck;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.toolchain.clang.NvccDifference;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Turns an output's compile actions into jobs, through each source's compiler backend. */
final class JobBuilder {
  private final CompilePlan plan;
  private final Function<Source, CompilerBackend> backends;
  private final Graph graph;
  private final Map<Action, Path> results = new HashMap<>();

  JobBuilder(CompilePlan plan, Function<Source, CompilerBackend> backends, Graph graph) {
    this.plan = plan;
    this.backends = backends;
    this.graph = graph;
  }

  /** The files that the actions give, with their jobs added to the graph. */
  List<Path> results(List<Action> actions) {
    List<Path> files = new ArrayList<>();
    for (Action action : actions) {
      files.add(result(action));
    }
    return files;
  }

  /** Adds the launch check of each object that embeds device code, and returns their outputs. */
  List<Path> launchChecks(List<Action> objects) {
    List<Path> lists = new ArrayList<>();
    if (!plan.request().pipeline().launchCheck()) {
      return lists;
    }
    for (Action action : objects) {
      Optional<Action> bundle = embedded(action);
      DeviceFormat format = backends.apply(action.source()).format();
      if (bundle.isPresent() && (!format.relocatable() || format.offload() == Offload.CUDA)) {
        lists.add(launchCheck(action.source(), format, result(action), bundle.get()));
      }
    }
    return lists;
  }

  private static boolean hasPtx(DeviceFormat format) {
    return format.offload() == Offload.CUDA && !format.bitcode();
  }

  /** One command may cover several phases, such as those from the input to the back end. */
  private Path result(Action action) {
    Path known = results.get(action);
    if (known != null) {
      return known;
    }
    CompilerBackend backend = backends.apply(action.source());
    Path file;
    if (action.device()) {
      file = device((CompilerBackend.Offloading) backend, action);
    } else {
      Path embedded = embedded(action).map(this::result).orElse(null);
      file = backend.host(graph, action.source(), embedded, action.kind() == Action.Kind.ASSEMBLER);
    }
    results.put(action, file);
    return file;
  }

  private Path device(CompilerBackend.Offloading backend, Action action) {
    Source source = action.source();
    return switch (action.kind()) {
      case BACKEND -> backend.device(graph, source, action.arch().orElseThrow());
      case ASSEMBLER ->
          backend.assemble(
              graph, source, action.arch().orElseThrow(), () -> result(action.inputs().getFirst()));
      case LINKER -> backend.bundle(graph, source, images(action));
      case CLANG_OFFLOAD_PACKAGER -> offloadPackage(backend.format(), action);
      default -> result(action.inputs().getFirst());
    };
  }

  /**
   * Bitcode comes with its symbols, read from its text, so that a link can tell whether it is
   * needed. The first cubin comes with the source's fatbin, which later GPUs need.
   */
  private Path offloadPackage(DeviceFormat format, Action action) {
    List<DeviceImage> images = images(action);
    List<Path> inputs = new ArrayList<>(images.stream().map(DeviceImage::file).toList());
    if (format.bitcode()) {
      for (Action image : action.inputs()) {
        inputs.add(result(image.inputs().getFirst().inputs().getFirst()));
      }
    }
    if (hasPtx(format)) {
      inputs.add(plan.paths().device(action.source(), ".fatbin"));
    }
    return graph.output(
        new JavaTask(
            new Label("bundle", action.source().name(), "device link"),
            format.offload().name(),
            inputs,
            List.of(plan.paths().device(action.source(), ".offload")),
            outputs -> {
              writePackage(action.source(), format, images, inputs, outputs.getFirst());
              return "";
            }));
  }

  /** The inputs are the images' files, followed by their IR texts or by the fatbin. */
  private void writePackage(
      Source source, DeviceFormat format, List<DeviceImage> images, List<Path> inputs, Path file)
      throws IOException {
    Path directory = plan.directory();
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < images.size(); i++) {
        Map<String, String> symbols = Map.of();
        if (format.bitcode()) {
          Path ir = directory.resolve(inputs.get(images.size() + i));
          symbols = IrText.symbols(Files.readString(ir, ISO_8859_1));
        }
        Bytes code = Bytes.of(directory.resolve(inputs.get(i)));
        if (hasPtx(format)) {
          requireBuiltins(source, new Elf(code));
        }
        if (hasPtx(format) && i == 0) {
          Path fatbin = directory.resolve(inputs.get(images.size()));
          symbols = OffloadImage.carrying(Files.readAllBytes(fatbin));
        }
        out.write(OffloadImage.of(format.offload(), images.get(i).arch(), symbols, code).encode());
      }
    }
  }

  /** No later link will define what only nvcc has built in. */
  private static void requireBuiltins(Source source, Elf cubin) {
    for (Elf.Symbol symbol : cubin.symbols()) {
      if (!symbol.defined() && symbol.name().matches("__nv_\\w+_impl|__\\w+Atomic\\w+")) {
        throw new BuildException(
            "%s: error: %s%sclang does not define it",
            source.path(), symbol.name(), NvccDifference.NEEDS_NVCC);
      }
    }
  }

  /** The names in relocatable code are checked after the device link. */
  private Path launchCheck(Source source, DeviceFormat format, Path object, Action bundle) {
    Path directory = plan.directory();
    Map<GpuArch, DeviceImage> images = new TreeMap<>();
    for (DeviceImage image : format.relocatable() ? List.<DeviceImage>of() : images(bundle)) {
      images.putIfAbsent(image.arch(), image);
    }
    Set<Path> inputs = new LinkedHashSet<>(List.of(object));
    images.values().forEach(image -> inputs.add(image.file()));
    Map<GpuArch, Path> texts = new TreeMap<>();
    if (format.offload() == Offload.CUDA) {
      for (GpuTarget target : plan.toolchain().targets()) {
        Path file = plan.paths().device(source, target.arch(), format.bitcode() ? "ll" : "ptx");
        inputs.add(file);
        texts.put(target.arch(), directory.resolve(file));
      }
    }
    String subject = source.path().toString();
    CompilerBackend.Offloading backend = (CompilerBackend.Offloading) backends.apply(source);
    return graph.output(
        new JavaTask(
            new Label("check", source.name(), ""),
            subject,
            List.copyOf(inputs),
            List.of(plan.paths().host(source, ".names")),
            outputs -> {
              Bytes bytes = Bytes.of(directory.resolve(object));
              Set<String> registered = Set.of();
              if (Elf.matches(bytes)) {
                Elf elf = new Elf(bytes);
                backend.checkParameters(source, elf, texts, outputs.getFirst());
                registered = images.isEmpty() ? registered : DeviceNames.registeredBy(elf);
              }
              return LaunchCheck.run(
                  subject, registered, List.copyOf(images.values()), directory, outputs.getFirst());
            }));
  }

  private List<DeviceImage> images(Action bundle) {
    List<DeviceImage> images = new ArrayList<>();
    for (Action image : bundle.inputs()) {
      boolean assembled = image.inputs().getFirst().kind() == Action.Kind.ASSEMBLER;
      images.add(new DeviceImage(image.arch().orElseThrow(), assembled, result(image)));
    }
    return images;
  }

  /** The device code that a host action's chain takes in. */
  private static Optional<Action> embedded(Action host) {
    Action action = host;
    while (action.kind() != Action.Kind.OFFLOAD && !action.inputs().isEmpty()) {
      action = action.inputs().getFirst();
    }
    return action.inputs().stream().skip(1).findFirst();
  }
}
