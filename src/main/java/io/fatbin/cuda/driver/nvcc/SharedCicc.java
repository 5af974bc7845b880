package io.fatbin.cuda.driver.nvcc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.driver.arch.ArchDependence;
import io.fatbin.cuda.driver.arch.ArchTests;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.FileText;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A fast path that runs cicc, nvcc's compiler from a preprocessed source to PTX, once for several
 * archs. The oldest gives the PTX. Each of the others takes it if no file that was read can tell
 * the two apart, or else if its own preprocessed text agrees. Each still gets its own run of ptxas.
 */
final class SharedCicc implements FastPath {
  private static final String SEPARATOR = "\0";

  /** What the helper has made for the oldest arch. */
  private record Result(GpuArch arch, String digest, String stubs, String ptx) {
    /** Empty if the file has left the cache. */
    static Optional<Result> of(HelperOutput shared, GpuArch arch) {
      try {
        String[] parts = FileText.bytesOf(shared.file()).split(SEPARATOR, 3);
        return Optional.of(
            new Result(arch, parts[0], new String(parts[1].getBytes(ISO_8859_1), UTF_8), parts[2]));
      } catch (UncheckedIOException _) {
        return Optional.empty();
      }
    }

    /** False if the other arch's text cannot have this digest. */
    boolean maySuit(GpuArch other) {
      return !PreprocessedText.isOfOneArch(digest)
          && (!PreprocessedText.isOfWholeText(digest)
              || ArchForecast.generation(other) == ArchForecast.generation(arch));
    }
  }

  private final GpuArch arch;
  private final Path directory;
  private final @Nullable FastPath own;
  private final Supplier<List<GpuArch>> forecast;
  private final Function<GpuArch, Command> compiles;
  private final ArchDependence dependence;
  private String explanation = "";

  /** The answers depend on this, so an edit during the build must not change it. */
  private @Nullable List<GpuArch> expected;

  /**
   * Creates the fast path of one arch.
   *
   * @param own its other fast path
   * @param forecast the archs that will probably agree with this one, oldest first
   * @param compiles an arch's preprocessor and cicc, whose outputs are the PTX, the stubs and the
   *     device code as C, under names that no job has
   */
  SharedCicc(
      GpuArch arch,
      Path directory,
      @Nullable FastPath own,
      Supplier<List<GpuArch>> forecast,
      Function<GpuArch, Command> compiles,
      ArchDependence dependence) {
    this.dependence = dependence;
    this.arch = arch;
    this.directory = directory;
    this.own = own;
    this.forecast = forecast;
    this.compiles = compiles;
  }

  /** Only tests show that the PTX of two archs is equal, so a result says how it was made. */
  @Override
  public String keyPart() {
    return "may share cicc";
  }

  @Override
  public String explanation() {
    return explanation;
  }

  @Override
  public Decision next(Iterator<Optional<HelperOutput>> answers) throws IOException {
    Decision decision = own == null ? new Plain() : own.next(answers);
    if (decision instanceof NeedsHelper) {
      return decision;
    }
    Shortened way = decision instanceof Shortened some ? some : Shortened.unchanged(null);
    explanation = "";
    if (expected == null) {
      expected = forecast.get();
    }
    List<GpuArch> alike = expected;
    while (alike.size() > 1) {
      GpuArch oldest = alike.getFirst();
      if (!answers.hasNext()) {
        return new NeedsHelper(
            helper(way.shorten().apply(compiles.apply(oldest)), oldest), null, true);
      }
      HelperOutput shared = answers.next().orElse(null);
      Result result = shared == null ? null : Result.of(shared, oldest).orElse(null);
      if (shared == null || result == null) {
        return new Plain();
      }
      if (oldest.equals(arch) || result.maySuit(arch)) {
        explanation = oldest.equals(arch) ? "" : "shares the PTX of " + oldest;
        return from(shared, result, way);
      }
      // The forecast was too hopeful. The archs of one generation may still agree.
      boolean never = PreprocessedText.isOfOneArch(result.digest());
      alike =
          alike.stream()
              .filter(other ->
                  !never && ArchForecast.generation(other) == ArchForecast.generation(arch))
              .toList();
    }
    return decision;
  }

  private Shortened from(HelperOutput shared, Result result, Shortened way) {
    boolean sure = isSure(shared, result);
    return new Shortened(
        plain -> taking(way.shorten().apply(plain), shared, result, sure),
        shared,
        way.shadowing(),
        read ->
            way.acceptsInputs().test(shared.read())
                && (sure ? isSure(shared, result) : way.acceptsInputs().test(read)),
        output -> "",
        log -> shared.log());
  }

  /** Whether this arch's text is known to agree, without preprocessing it. */
  private boolean isSure(HelperOutput shared, Result result) {
    GpuArch oldest = result.arch();
    boolean whole = PreprocessedText.isOfWholeText(result.digest());
    return oldest.equals(arch) || ArchTests.alike(dependence.of(shared, whole), oldest, arch);
  }

  /** A helper has one output, so this puts the text's digest and the stubs before the PTX. */
  private Command helper(Command compile, GpuArch oldest) {
    AtomicReference<String> text = new AtomicReference<>("");
    Path stubs = compile.outputs().get(1);
    Path deviceCode = compile.outputs().get(2);
    Label label = compile.label();
    return compile
        .withLabel(new Label("parse", label.subject(), label.variant()))
        .withOutputs(compile.outputs().subList(0, 1))
        .checking(text::set)
        .withPostProcessor(
            "with the text's digest and the stubs",
            ptx -> {
              // Cicc writes the device code back with all that it uses, and nothing else.
              boolean halves = ArchTests.usesHalves(take(deviceCode));
              String digest = PreprocessedText.digest(text.getAndSet(""), oldest, halves);
              return String.join(SEPARATOR, digest, take(stubs), ptx);
            });
  }

  private String take(Path file) {
    String text = FileText.bytesOf(directory.resolve(file));
    directory.resolve(file).toFile().delete();
    return text;
  }

  /**
   * Puts the shared PTX in place. Unless that is sure to suit, it first preprocesses into its file.
   */
  private Command taking(Command plain, HelperOutput shared, Result result, boolean sure) {
    UnaryOperator<String> then =
        plain.postProcessor() == null ? text -> text : plain.postProcessor().change();
    GpuArch oldest = result.arch();
    return (sure
            ? plain.withResult("").withDependencies(dependence.rereading(shared.read()))
            : plain.firstProgramOnly())
        .withText(AtomicFiles.partial(plain.outputs().get(1)), result.stubs())
        .withPostProcessor(
            "takes the shared PTX",
            text -> {
              boolean whole = PreprocessedText.isOfWholeText(result.digest());
              if (!sure && !PreprocessedText.digest(text, arch, whole).equals(result.digest())) {
                throw new BuildException("its text is not that of " + oldest);
              }
              return then.apply(
                  result.ptx().replaceFirst("\n\\.target " + oldest + "\\b", "\n.target " + arch));
            });
  }
}
