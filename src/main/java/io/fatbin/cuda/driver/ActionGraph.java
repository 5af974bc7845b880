package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.model.options.Emit;
import io.fatbin.cuda.model.options.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The build phases of one executable or library, arranged as clang's driver arranges them. */
final class ActionGraph {
  private final Request.Pipeline pipeline;
  private final List<GpuTarget> targets;
  private final List<Action> roots = new ArrayList<>();
  private final List<Action> images = new ArrayList<>();
  private final List<Action> fatbins = new ArrayList<>();
  private final List<Action> hostResults = new ArrayList<>();

  ActionGraph(
      Request.Pipeline pipeline,
      List<GpuTarget> targets,
      List<Source> sources,
      Function<Source, DeviceFormat> formats) {
    this.pipeline = pipeline;
    this.targets = targets;
    for (Source source : sources) {
      add(source, formats.apply(source));
    }
    if (pipeline.links()) {
      boolean wrapped = sources.stream().anyMatch(source -> formats.apply(source).relocatable());
      Action.Kind linker = wrapped ? Action.Kind.CLANG_LINKER_WRAPPER : Action.Kind.LINKER;
      roots.add(Action.link(linker, hostResults));
    }
  }

  /** The actions whose results nothing else uses. */
  List<Action> roots() {
    return roots;
  }

  /** The last action of each device pass. */
  List<Action> images() {
    return images;
  }

  /** A fatbin for each source. It is among the roots' inputs only if a host object embeds it. */
  List<Action> fatbins() {
    return fatbins;
  }

  /** The last action of each host pass. */
  List<Action> hostResults() {
    return hostResults;
  }

  private void add(Source source, DeviceFormat format) {
    boolean binary = pipeline.emit() == Emit.BINARY;
    boolean hasDevice = format.offload() != Offload.NONE && pipeline.mode() != Mode.HOST_ONLY;
    Action bundle = hasDevice ? addDevice(source, format) : null;
    if (pipeline.mode() == Mode.DEVICE_ONLY) {
      return;
    }
    Action host = compile(source, format, null);
    host = (bundle == null ? host : host.embedding(bundle)).then(Action.Kind.BACKEND, "assembler");
    hostResults.add(binary ? host.then(Action.Kind.ASSEMBLER, "object") : host);
    if (!binary) {
      roots.add(host);
    }
  }

  /** Returns what the host object embeds, if anything. */
  private @Nullable Action addDevice(Source source, DeviceFormat format) {
    boolean binary = pipeline.emit() == Emit.BINARY;
    List<Action> bundled = new ArrayList<>();
    List<Action> cubins = new ArrayList<>();
    String text = format.bitcode() ? "ir" : "assembler";
    String code = format.bitcode() ? "lto-bc" : "object";
    for (GpuTarget target : targets) {
      Action backend = compile(source, format, target.arch()).then(Action.Kind.BACKEND, text);
      Action last = backend.then(Action.Kind.OFFLOAD, text);
      Action ptx = last;
      if (binary && target.cubin()) {
        last = backend.then(Action.Kind.ASSEMBLER, code).then(Action.Kind.OFFLOAD, code);
        bundled.add(last);
        cubins.add(last);
      }
      if (target.ptx()) {
        bundled.add(ptx);
      }
      images.add(last);
      if (!pipeline.complete()) {
        roots.add(last);
      }
    }
    if (!binary) {
      return null;
    }
    Action fatbin = null;
    if (!format.bitcode()) {
      fatbin = Action.bundle(Action.Kind.LINKER, bundled, format.offload().fatbinType());
      fatbins.add(fatbin);
    }
    return format.packaged() && pipeline.complete()
        ? Action.bundle(Action.Kind.CLANG_OFFLOAD_PACKAGER, cubins, "image")
        : fatbin;
  }

  private static Action compile(Source source, DeviceFormat format, @Nullable GpuArch arch) {
    String type = format.offload().sourceType(source.language().clangName());
    String preprocessed = source.language() == Language.C ? "cpp-output" : type + "-cpp-output";
    return Action.input(source, type, format.offload(), arch)
        .then(Action.Kind.PREPROCESSOR, preprocessed)
        .then(Action.Kind.COMPILER, "ir");
  }
}
