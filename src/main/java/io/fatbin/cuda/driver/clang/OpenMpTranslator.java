package io.fatbin.cuda.driver.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.Cuid;
import io.fatbin.cuda.driver.compile.Shape;
import io.fatbin.cuda.driver.compile.Translator;
import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.device.Image;
import io.fatbin.cuda.driver.device.IrText;
import io.fatbin.cuda.driver.device.IrTools;
import io.fatbin.cuda.driver.device.PtxRepairs;
import io.fatbin.cuda.driver.headers.Pass;
import io.fatbin.cuda.driver.headers.Route;
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Graph;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.engine.Shortcut;
import io.fatbin.cuda.engine.ShortcutPair;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Offload;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.toolchain.ClangCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** C and C++ with OpenMP's target regions. Both sides stop at IR, where the regions are renamed. */
public final class OpenMpTranslator extends ClangTranslator implements Translator.Offloading {
  private final CudaTools tools;

  public OpenMpTranslator(CompilePlan plan, ClangCompiler compiler, Language language) {
    super(
        plan,
        compiler,
        language,
        new Shape(Offload.OPENMP, plan.request().pipeline().complete(), true, isBitcode(plan)),
        new ClangPasses.Dialect(
            Offload.OPENMP,
            language.clangName(),
            arch -> flags(plan, compiler, arch),
            compiler.bridge().locationFlags(),
            Route.HOST_SIDE,
            Route.DEVICE_SIDE));
    tools = new CudaTools(plan.toolchain(), plan.options());
  }

  @Override
  public Path host(Graph graph, Source source, @Nullable Path embedded, boolean assemble) {
    Path ir = hostIr(graph, source);
    Path output = plan.paths().host(source, assemble ? ".o" : ".s");
    // The IR is optimized. The user's flags are repeated for those that concern the back end.
    List<String> arguments = new ArrayList<>(plan.toolchain().host().flags());
    arguments.addAll(
        List.of(
            "-fPIC",
            "-O" + plan.options().optimization(),
            "-Xclang",
            "-disable-llvm-passes",
            "-w"));
    arguments.addAll(plan.userFlags(null));
    arguments.addAll(embedded == null ? List.of() : ClangPasses.embedding(shape(), embedded));
    arguments.addAll(
        List.of(assemble ? "-c" : "-S", "-x", "ir", ir.toString(), "-o", output.toString()));
    return graph.output(
        new Command(
            new Label("assemble", source.name(), Pass.HOST),
            passes.pass(null).tool(),
            arguments,
            embedded == null ? List.of(ir) : List.of(ir, embedded),
            List.of(output)));
  }

  @Override
  public Path device(Graph graph, Source source, GpuArch arch) {
    Path ir = deviceText(graph, source, arch);
    if (shape().bitcode()) {
      return ir;
    }
    Label label = new Label("lower", source.name(), arch.toString());
    Path raw =
        graph.output(
            IrTools.toPtx(
                compiler,
                label,
                arch,
                List.of("-O" + plan.options().optimization(), "-Xclang", "-disable-llvm-passes"),
                List.of(ir),
                List.of(),
                plan.paths().device(source, arch, "s")));
    return plan.mend(
        graph, label, "", raw, plan.paths().device(source, arch, "ptx"), PtxRepairs::mend);
  }

  @Override
  public Path assemble(Graph graph, Source source, GpuArch arch, Supplier<Path> text) {
    return shape().bitcode()
        ? bitcode(graph, source, arch, text.get())
        : graph.output(
            tools.assemble(
                source.name(), arch, true, text.get(), plan.paths().device(source, arch, "cubin")));
  }

  @Override
  public Path bundle(Graph graph, Source source, List<Image> images) {
    return graph.output(
        tools.bundle(source.name(), images, plan.paths().device(source, ".fatbin")));
  }

  private Path hostIr(Graph graph, Source source) {
    Path ir = plan.paths().host(source, ".ll");
    return graph.producer(ir) != null
        ? ir
        : stable(
            graph,
            source,
            passes.compile(
                source,
                null,
                List.of("-S", "-emit-llvm"),
                List.of(),
                plan.paths().host(source, ".raw.ll")),
            ir);
  }

  private Path deviceText(Graph graph, Source source, GpuArch arch) {
    List<Path> inputs =
        new ArrayList<>(List.of(compiler.clang().openMpDeviceRuntime(arch).orElseThrow()));
    Shortcut shortcut = shortcut(source, arch, plan.paths().host(source, ".ll"));
    if (shortcut != null) {
      inputs.add(hostIr(graph, source));
    }
    Command compile =
        passes.compile(
            source,
            arch,
            // With -S, clang would leave out libdevice and the device runtime.
            List.of("-c", "-emit-llvm", "-Xarch_device", "-Wp,-emit-llvm"),
            inputs,
            plan.paths().device(source, arch, "raw.ll"));
    return stable(
        graph, source, compile.withShortcut(shortcut), plan.paths().device(source, arch, "ll"));
  }

  /**
   * A device pass begins with one for the host, with the device's flags. If a preamble made the two
   * name a function differently, clang would drop that function's regions without a word.
   */
  private @Nullable Shortcut shortcut(Source source, GpuArch arch, Path hostIr) {
    Optional<Shortcut> host = passes.shortcut(source, null);
    Optional<Shortcut> device = passes.shortcut(source, arch);
    if (host.isEmpty() || device.isEmpty() || !plan.userFlags(null).equals(plan.userFlags(arch))) {
      return null;
    }
    return new ShortcutPair(
        host.get(), device.get(), output -> hasAllRegions(new String(output, ISO_8859_1), hostIr));
  }

  private boolean hasAllRegions(String deviceIr, Path hostIr) {
    try {
      return IrText.kernels(deviceIr)
          == IrText.regions(Files.readString(plan.directory().resolve(hostIr), ISO_8859_1));
    } catch (IOException gone) {
      return false;
    }
  }

  private Path stable(Graph graph, Source source, Command compile, Path mended) {
    String id =
        Cuid.asName(plan.context().project(), plan.request(), source, plan.context().session());
    return plan.mend(
        graph,
        compile.label(),
        id,
        graph.output(compile),
        mended,
        ir -> IrText.withStableRegions(IrText.withoutOffsets(ir), id));
  }

  private static boolean isBitcode(CompilePlan plan) {
    return plan.request().pipeline().lto() && plan.request().pipeline().complete();
  }

  private static List<String> flags(
      CompilePlan plan, ClangCompiler compiler, @Nullable GpuArch arch) {
    GpuArch named = arch == null ? plan.toolchain().targets().get(0).arch() : arch;
    return List.of(
        "-fopenmp",
        "--start-no-unused-arguments",
        "-fuse-cuid=none",
        arch == null ? "--offload-host-only" : "--offload-device-only",
        "--offload-arch=" + named,
        // With LTO the device runtime joins at the link.
        isBitcode(plan)
            ? "-foffload-lto"
            : "--libomptarget-nvptx-bc-path="
                + compiler.clang().openMpDeviceRuntime(named).orElseThrow(),
        "--end-no-unused-arguments");
  }
}
