package io.fatbin.cuda.driver;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One phase of the build: what is made from what, not yet with which tool. */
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
  private final boolean device;
  private final @Nullable GpuArch arch;

  private Action(
      Kind kind,
      List<Action> inputs,
      String type,
      @Nullable Source source,
      boolean device,
      @Nullable GpuArch arch) {
    this.kind = kind;
    this.inputs = inputs;
    this.type = type;
    this.source = source;
    this.device = device;
    this.arch = arch;
  }

  /** A source as the host sees it, or with an arch as that device does. */
  static Action input(Source source, @Nullable GpuArch arch) {
    return new Action(
        Kind.INPUT, List.of(), source.language().clangName(), source, arch != null, arch);
  }

  /** Joins the images of one source. */
  static Action bundle(Kind kind, List<Action> images, String type) {
    return new Action(kind, images, type, images.get(0).source, true, null);
  }

  static Action link(Kind kind, List<Action> objects) {
    return new Action(kind, objects, "image", null, false, null);
  }

  /** The next phase on the same side. */
  Action then(Kind next, String nextType) {
    return new Action(next, List.of(this), nextType, source, device, arch);
  }

  /** This host phase with device code attached. */
  Action embedding(Action bundle) {
    return new Action(Kind.OFFLOAD, List.of(this, bundle), type, source, false, null);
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

  /** Whether a CUDA source leads to this action. */
  boolean cuda() {
    return source != null
        ? source.language() == Language.CUDA
        : inputs.stream().anyMatch(Action::cuda);
  }
}
