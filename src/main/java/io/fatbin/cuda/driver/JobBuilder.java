package io.fatbin.cuda.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.DeviceNames;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.OffloadImage;
import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.device.LaunchCheck;
import io.fatbin.cuda.driver.device.PtxRepairs;
import io.fatbin.cuda.engine.Graph;
import io.fatbin.cuda.engine.Job;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.engine.Step;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Makes the jobs that carry out an output's compile actions. One clang command covers the phases
 * from the input to the back end, and on the host the assembler too.
 */
final class JobBuilder {
  private final Path directory;
  private final Request.Pipeline pipeline;
  private final boolean mendsPtx;
  private final OutputPaths paths;
  private final ClangCommands clang;
  private final CudaTools tools;
  private final Graph graph;
  private final Map<Action, Path> results = new HashMap<>();

  JobBuilder(
      Path directory,
      Request request,
      OutputPaths paths,
      ClangCommands clang,
      CudaTools tools,
      Graph graph) {
    this.directory = directory;
    this.pipeline = request.pipeline();
    this.mendsPtx = PtxRepairs.needed(request);
    this.paths = paths;
    this.clang = clang;
    this.tools = tools;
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

  /** Adds the launch check of each object that embeds a fatbin, and returns the checks' outputs. */
  List<Path> launchChecks(List<Action> objects) {
    List<Path> lists = new ArrayList<>();
    for (Action action : objects) {
      Optional<Action> fatbin =
          embedded(action).filter(bundle -> bundle.kind() == Action.Kind.LINKER);
      if (fatbin.isPresent() && pipeline.launchCheck()) {
        lists.add(launchCheck(action.source(), result(action), images(fatbin.get())));
      }
    }
    return lists;
  }

  private Path result(Action action) {
    Path known = results.get(action);
    if (known == null) {
      known = action.device() ? device(action) : host(action);
      results.put(action, known);
    }
    return known;
  }

  private Path host(Action action) {
    boolean assemble = action.kind() == Action.Kind.ASSEMBLER;
    Path embedded = embedded(action).map(this::result).orElse(null);
    return add(
        clang.host(
            action.source(),
            embedded,
            assemble,
            paths.host(action.source(), assemble ? ".o" : ".s")));
  }

  private Path device(Action action) {
    Source source = action.source();
    return switch (action.kind()) {
      case BACKEND -> ptx(source, action.arch().orElseThrow());
      case ASSEMBLER -> {
        GpuArch arch = action.arch().orElseThrow();
        yield add(
            tools.assemble(
                source.name(),
                arch,
                pipeline.rdc(),
                result(action.inputs().get(0)),
                paths.device(source, "." + arch + ".cubin")));
      }
      case LINKER ->
          add(tools.bundle(source.name(), images(action), paths.device(source, ".fatbin")));
      case CLANG_OFFLOAD_PACKAGER -> offloadPackage(source, images(action));
      default -> result(action.inputs().get(0));
    };
  }

  private Path ptx(Source source, GpuArch arch) {
    Path ptx = paths.device(source, "." + arch + ".ptx");
    if (!mendsPtx) {
      return add(clang.device(source, arch, ptx));
    }
    Path raw = add(clang.device(source, arch, paths.device(source, "." + arch + ".s")));
    return add(
        new Step(
            new Label("mend", source.name(), arch.toString()),
            "",
            List.of(raw),
            List.of(ptx),
            outputs -> {
              Files.writeString(
                  outputs.get(0),
                  PtxRepairs.mend(Files.readString(directory.resolve(raw), ISO_8859_1)),
                  ISO_8859_1);
              return "";
            }));
  }

  private Path offloadPackage(Source source, List<CudaTools.Image> cubins) {
    List<Path> inputs = cubins.stream().map(CudaTools.Image::file).toList();
    return add(
        new Step(
            new Label("bundle", source.name(), "device link"),
            "",
            inputs,
            List.of(paths.device(source, ".offload")),
            outputs -> {
              try (OutputStream out = Files.newOutputStream(outputs.get(0))) {
                for (CudaTools.Image cubin : cubins) {
                  out.write(
                      new OffloadImage(
                              OffloadImage.CUDA_TRIPLE,
                              cubin.arch().toString(),
                              Bytes.of(directory.resolve(cubin.file())))
                          .encode());
                }
              }
              return "";
            }));
  }

  private Path launchCheck(Source source, Path object, List<CudaTools.Image> bundled) {
    Map<GpuArch, CudaTools.Image> images = new TreeMap<>();
    List<Path> inputs = new ArrayList<>(List.of(object));
    for (CudaTools.Image image : bundled) {
      if (images.putIfAbsent(image.arch(), image) == null) {
        inputs.add(image.file());
      }
    }
    String subject = source.path().toString();
    return add(
        new Step(
            new Label("check", source.name(), ""),
            subject,
            inputs,
            List.of(paths.host(source, ".names")),
            outputs ->
                LaunchCheck.run(
                    subject,
                    DeviceNames.registeredBy(new Elf(Bytes.of(directory.resolve(object)))),
                    List.copyOf(images.values()),
                    directory,
                    outputs.get(0))));
  }

  private List<CudaTools.Image> images(Action bundle) {
    List<CudaTools.Image> images = new ArrayList<>();
    for (Action image : bundle.inputs()) {
      images.add(
          new CudaTools.Image(
              image.arch().orElseThrow(),
              image.inputs().get(0).kind() == Action.Kind.ASSEMBLER,
              result(image)));
    }
    return images;
  }

  /** The device code that a host action's chain takes in. */
  private static Optional<Action> embedded(Action host) {
    Action action = host;
    while (action.kind() != Action.Kind.OFFLOAD && !action.inputs().isEmpty()) {
      action = action.inputs().get(0);
    }
    return action.inputs().stream().skip(1).findFirst();
  }

  private Path add(Job job) {
    graph.add(job);
    return job.outputs().get(0);
  }
}
