package io.fatbin.cuda.driver.clang;

import io.fatbin.cuda.driver.arch.ArchDependence;
import io.fatbin.cuda.driver.arch.ArchTests;
import io.fatbin.cuda.driver.device.IrText;
import io.fatbin.cuda.driver.device.PtxBatcher;
import io.fatbin.cuda.engine.graph.Batcher;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.fs.FileText;
import io.fatbin.cuda.model.gpu.GpuArch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A fast path that runs clang's front end once for all archs that a source cannot tell apart. The
 * oldest of them gives the IR, and each still gets its own run of the optimizer and the back end.
 */
final class SharedFrontEnd implements FastPath {
  private final Path source;
  private final GpuArch arch;
  private final @Nullable FastPath own;
  private final List<GpuArch> peers;
  private final ArchDependence dependence;
  private final Function<GpuArch, Command> frontEnds;
  private final @Nullable Batcher batcher;
  private final Map<GpuArch, Command> knownFrontEnds = new HashMap<>();
  private final Map<HelperOutput, BitSet> found = new HashMap<>();
  private final Map<GpuArch, Shortened> ways = new HashMap<>();
  private @Nullable Path earlier;
  private String explanation = "";
  private BitSet forecast = new BitSet();

  /**
   * Creates the fast path of one arch.
   *
   * @param own its way through preambles
   * @param peers the archs whose front ends have the same flags as this one's, oldest first
   * @param frontEnds an arch's command from the source to IR, with its way through preambles
   * @param batcher for this arch's back end, if that can take several sources
   */
  SharedFrontEnd(
      Path source,
      GpuArch arch,
      @Nullable FastPath own,
      List<GpuArch> peers,
      ArchDependence dependence,
      Function<GpuArch, Command> frontEnds,
      @Nullable Batcher batcher) {
    this.batcher = batcher;
    this.source = source;
    this.arch = arch;
    this.own = own;
    this.peers = peers;
    this.dependence = dependence;
    this.frontEnds = frontEnds;
  }

  @Override
  public String keyPart() {
    return preambles(arch).map(FastPath::keyPart).orElse("");
  }

  @Override
  public void announce(@Nullable Path earlier) {
    this.earlier = earlier;
    forecast = dependence.forecast(source);
    preambles(alike(forecast).getFirst()).ifPresent(path -> path.announce(earlier));
  }

  @Override
  public String explanation() {
    return explanation;
  }

  @Override
  public Decision next(Iterator<Optional<HelperOutput>> answers) throws IOException {
    BitSet boundaries = (BitSet) forecast.clone();
    while (true) {
      List<GpuArch> alike = alike(boundaries);
      GpuArch oldest = alike.getFirst();
      Optional<FastPath> preambles = preambles(oldest);
      // The forecast may have named another arch.
      preambles.ifPresent(path -> path.announce(earlier));
      Decision decision = preambles.isPresent() ? preambles.get().next(answers) : new Plain();
      explanation = preambles.map(FastPath::explanation).orElse("");
      if (decision instanceof NeedsHelper || alike.size() == 1) {
        return decision;
      }
      // A preamble may be given up while its IR is being made, which still needs its checks.
      Shortened way =
          ways.computeIfAbsent(
              oldest, _ -> decision instanceof Shortened some ? some : Shortened.unchanged(null));
      if (!answers.hasNext()) {
        return new NeedsHelper(way.shorten().apply(frontEnd(oldest)), way.helperOutput(), true);
      }
      HelperOutput ir = answers.next().orElse(null);
      if (ir == null) {
        explanation = "";
        return new Plain();
      }
      boundaries.or(found.computeIfAbsent(ir, dependence::of));
      if (alike(boundaries).contains(oldest)) {
        explanation = oldest.equals(arch) ? explanation : "shares the front end of " + oldest;
        Shortened backEnd = from(ir, oldest, way);
        return batcher != null && ir.file().toFile().length() <= PtxBatcher.MOST_BYTES
            ? new Batchable(backEnd, batcher)
            : backEnd;
      }
    }
  }

  /** The archs between which and this one there is no boundary, oldest first. */
  private List<GpuArch> alike(BitSet boundaries) {
    return peers.stream().filter(peer -> ArchTests.alike(boundaries, peer, arch)).toList();
  }

  private Shortened from(HelperOutput ir, GpuArch oldest, Shortened way) {
    HelperOutput pch = way.helperOutput();
    List<Path> read =
        ir.read().stream().filter(file -> pch == null || !pch.read().contains(file)).toList();

    return new Shortened(
        plain ->
            plain
                .fromText(
                    plain.scratch().getFirst(),
                    IrText.retargeted(FileText.bytesOf(ir.file()), oldest, arch))
                .withDependencies(dependence.rereading(read)),
        ir,
        way.shadowing(),
        _ -> way.acceptsInputs().test(read) && alike(dependence.of(ir)).contains(oldest),
        way.doubt(),
        log -> way.plainLog().apply(ir.log()) + log);
  }

  private Optional<FastPath> preambles(GpuArch of) {
    return Optional.ofNullable(of.equals(arch) ? own : frontEnd(of).fastPath());
  }

  private Command frontEnd(GpuArch of) {
    return knownFrontEnds.computeIfAbsent(of, frontEnds);
  }
}
