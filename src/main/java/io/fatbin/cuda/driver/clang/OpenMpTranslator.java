package io.fatbin.cuda.driver.clang;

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
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Graph;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Offload;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.toolchain.ClangCompiler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
        new Shape(Offload.OPENMP, plan.request().pipeline().complete(), true, false),
        new ClangPasses.Dialect(
            Offload.OPENMP,
            language.clangName(),
            arch -> flags(plan, arch),
            compiler.bridge().locationFlags()));
    tools = new CudaTools(plan.toolchain(), plan.options());
  }

  @Override
  public Path host(Graph graph, Source source, @Nullable Path embedded, boolean assemble) {
    Path ir =
        stable(
            graph,
            source,
            passes.compile(
                source,
                null,
                List.of("-S", "-emit-llvm"),
                List.of(),
                plan.paths().host(source, ".raw.ll")),
            plan.paths().host(source, ".ll"));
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
    // With -S, clang would leave out libdevice and the device runtime.
    Path runtime = compiler.clang().openMpDeviceRuntime(arch).orElseThrow();
    Path bitcode = plan.paths().device(source, arch, "raw.bc");
    Path text = plan.paths().device(source, arch, "raw.ll");
    Command compile =
        passes
            .compile(
                source,
                arch,
                List.of("-c", "-emit-llvm", "--libomptarget-nvptx-bc-path=" + runtime),
                List.of(runtime),
                bitcode)
            .then(
                compiler.clang().tool(),
                IrTools.converting(Offload.OPENMP, bitcode, text),
                List.of(text));
    Path ir = stable(graph, source, compile, plan.paths().device(source, arch, "ll"));
    Label label = new Label("lower", source.name(), arch.toString());
    Path raw =
        graph.output(
            IrTools.toPtx(
                compiler,
                label,
                arch,
                List.of("-O" + plan.options().optimization(), "-Xclang", "-disable-llvm-passes"),
                List.of(ir),
                plan.paths().device(source, arch, "s")));
    return plan.mend(
        graph, label, "", raw, plan.paths().device(source, arch, "ptx"), PtxRepairs::mend);
  }

  @Override
  public Path assemble(Graph graph, Source source, GpuArch arch, Supplier<Path> text) {
    return graph.output(
        tools.assemble(
            source.name(), arch, true, text.get(), plan.paths().device(source, arch, "cubin")));
  }

  @Override
  public Path bundle(Graph graph, Source source, List<Image> images) {
    return graph.output(
        tools.bundle(source.name(), images, plan.paths().device(source, ".fatbin")));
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
        ir -> IrText.withStableRegions(ir, id));
  }

  private static List<String> flags(CompilePlan plan, @Nullable GpuArch arch) {
    return List.of(
        "-fopenmp",
        "--start-no-unused-arguments",
        "-fuse-cuid=none",
        arch == null ? "--offload-host-only" : "--offload-device-only",
        "--offload-arch=" + (arch == null ? plan.toolchain().targets().get(0).arch() : arch),
        "--end-no-unused-arguments");
  }
}
