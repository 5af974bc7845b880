package io.fatbin.cuda.driver;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node of the action graph: one build phase and its inputs, with no tool chosen yet. */
final class Action {
  /** The phases, by clang's names. */
  enum Kind {
    INPUT,
    PREPROCESSOR,
    COMPILER,
    BACKEND,
    ASSEMBLER,
    OFFLOAD,
    LINKER,
    CLANG_OFFLOAD_PACKAGER,
    CLANG_LINKER_WRAPPER
  }

  private final Kind kind;
  private final List<Action> inputs;
  private final String type;
  private final @Nullable Source source;
  private final Offload offload;
  private final boolean device;
  private final @Nullable GpuArch arch;

  private Action(
      Kind kind,
      List<Action> inputs,
      String type,
      @Nullable Source source,
      Offload offload,
      boolean device,
      @Nullable GpuArch arch) {
    this.kind = kind;
    this.inputs = inputs;
    this.type = type;
    this.source = source;
    this.offload = offload;
    this.device = device;
    this.arch = arch;
  }

  /** A source as the host sees it, or with an arch as that device does. */
  static Action input(Source source, String type, Offload offload, @Nullable GpuArch arch) {
    return new Action(Kind.INPUT, List.of(), type, source, offload, arch != null, arch);
  }

  /** Joins the images of one source. */
  static Action bundle(Kind kind, List<Action> images, String type) {
    return new Action(
        kind, images, type, images.getFirst().source, images.getFirst().offload, true, null);
  }

  static Action link(Kind kind, List<Action> objects) {
    Offload offload =
        objects.stream().map(Action::offload).max(Comparator.naturalOrder()).orElse(Offload.NONE);
    return new Action(kind, objects, "image", null, offload, false, null);
  }

  /** The next phase on the same side. */
  Action then(Kind next, String nextType) {
    return new Action(next, List.of(this), nextType, source, offload, device, arch);
  }

  /** This host phase with device code attached. */
  Action embedding(Action bundle) {
    return new Action(Kind.OFFLOAD, List.of(this, bundle), type, source, offload, false, null);
  }

  Kind kind() {
    return kind;
  }

  List<Action> inputs() {
    return inputs;
  }

  String type() {
    return type;
  }

  /** The source of any action but the final link. */
  Source source() {
    return requireNonNull(source);
  }

  boolean device() {
    return device;
  }

  Optional<GpuArch> arch() {
    return Optional.ofNullable(arch);
  }

  /** The kind of offloading that leads to this action. */
  Offload offload() {
    return offload;
  }
}
