package io.fatbin.cuda.driver.clang;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.flags.Flag;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Builds a device's pass as two runs of clang: the front end, then the optimizer and the back end.
 * The IR is rewritten in between.
 */
final class IrPasses {
  private final CompilePlan plan;
  private final ClangPasses passes;
  private final Function<List<String>, Command.PostProcessor> rewriter;
  private final UnaryOperator<List<String>> addedFlags;
  private final Map<GpuArch, List<String>> backEndFlags = new HashMap<>();

  /**
   * Creates the passes of one kind of offloading.
   *
   * @param rewriter gives the rewriting for a front end's arguments
   * @param addedFlags gives the second run's further flags for a front end's arguments
   */
  IrPasses(
      CompilePlan plan,
      ClangPasses passes,
      Function<List<String>, Command.PostProcessor> rewriter,
      UnaryOperator<List<String>> addedFlags) {
    this.plan = plan;
    this.passes = passes;
    this.rewriter = rewriter;
    this.addedFlags = addedFlags;
  }

  /**
   * Both runs.
   *
   * @param action what the second makes: {@code -S}, {@code -emit-llvm} or {@code -emit-obj}
   */
  Command compile(Source source, GpuArch arch, String action, Path output) {
    Path ir = plan.paths().device(source, arch, "unoptimized.ll");
    List<String> arguments =
        new ArrayList<>(backEndFlags.computeIfAbsent(arch, this::backEndFlags));
    arguments.addAll(List.of("-w", action, "-x", "ir", ir.toString(), "-o", output.toString()));
    CompilerPass pass = passes.pass(arch);
    return passes
        .compile(source, arch, CompilerPass.UNOPTIMIZED_IR, List.of(), ir)
        .then(
            rewriter.apply(pass.frontEnd()),
            pass.withoutDriver().tool(),
            arguments,
            List.of(output));
  }

  /** The first run alone, with the rewriting. */
  Command frontEnd(Source source, GpuArch arch) {
    Path ir = plan.paths().device(source, arch, "shared.ll");
    Command.PostProcessor rewriting = rewriter.apply(passes.pass(arch).frontEnd());
    return passes
        .compile(source, arch, CompilerPass.UNOPTIMIZED_IR, List.of(), ir)
        .withLabel(new Label("parse", source.name(), arch.toString()))
        .withPostProcessor(rewriting.name(), rewriting.change());
  }

  private List<String> backEndFlags(GpuArch arch) {
    List<String> flags =
        Flag.filter(passes.pass(arch).withoutDriver().flags(), IrPasses::concernsIr);
    return Lists.concat(flags, addedFlags.apply(flags));
  }

  private static boolean concernsIr(Flag flag) {
    return !flag.isForPreprocessor()
        && !flag.name().matches("(?s)-W.+|-[Sx]|-emit-llvm|-mlink-builtin-bitcode");
  }
}
