package io.fatbin.cuda.driver.clang;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.device.IrText;
import io.fatbin.cuda.driver.device.IrTools;
import io.fatbin.cuda.driver.pch.Preambles;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.toolchain.clang.ClangCompiler;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The backend for plain C and C++ with clang. Its subclasses add device code. */
public class ClangBackend implements CompilerBackend {
  final CompilePlan plan;
  final ClangCompiler compiler;
  final ClangPasses passes;

  private final DeviceFormat format;

  public ClangBackend(CompilePlan plan, Preambles preambles, Language language) {
    this(
        plan,
        preambles,
        language,
        DeviceFormat.NONE,
        new ClangPasses.Dialect(
            Offload.NONE, language.clangName(), arch -> List.of(), List.of(), List.of(), false));
  }

  ClangBackend(
      CompilePlan plan,
      Preambles preambles,
      Language language,
      DeviceFormat format,
      ClangPasses.Dialect dialect) {
    this.plan = plan;
    this.compiler = plan.clang();
    this.format = format;
    this.passes = new ClangPasses(plan, preambles, language, dialect);
  }

  @Override
  public final CompilePlan plan() {
    return plan;
  }

  @Override
  public final DeviceFormat format() {
    return format;
  }

  @Override
  public String identity() {
    return passes.identity();
  }

  @Override
  public final List<String> editorLine(Source source) {
    return passes.pass(null).editorLine(source.path());
  }

  @Override
  public Path host(Graph graph, Source source, @Nullable Path embedded, boolean assemble) {
    return graph.output(passes.host(source, format, embedded, assemble));
  }

  /** Adds a device pass that stops at IR, post-processed as relocatable code needs. */
  static Path forDeviceLink(Graph graph, Command toIr) {
    return graph.output(
        toIr.withPostProcessor("rewritten for the device link", ClangBackend::linkable));
  }

  private static String linkable(String ir) {
    return IrText.withoutFlushSetting(IrText.withRenamedVariables(IrText.withoutOffsets(ir)));
  }

  final Path bitcode(Graph graph, Source source, GpuArch arch, Path ir) {
    Label label = new Label("assemble", source.name(), arch.toString());
    Path file = plan.paths().device(source, arch, "bc");
    return graph.output(
        IrTools.encode(compiler.clang(), label, format.offload().triple(), ir, file));
  }
}
