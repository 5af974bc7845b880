package io.fatbin.cuda.driver.clang;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.Shape;
import io.fatbin.cuda.driver.compile.Translator;
import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.device.Image;
import io.fatbin.cuda.driver.device.IrTools;
import io.fatbin.cuda.driver.device.PtxRepairs;
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Graph;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.GpuTarget;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Offload;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.Words;
import io.fatbin.cuda.toolchain.ClangCompiler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CUDA with clang. */
public final class CudaTranslator extends ClangTranslator implements Translator.Offloading {
  /**
   * Clang's own approximations cover only sine, cosine and two logarithms; nvcc's cover these too.
   */
  private static final List<String> FAST_FUNCTIONS =
      List.of("expf", "exp10f", "log10f", "powf", "tanf");

  private final CudaTools tools;

  public CudaTranslator(CompilePlan plan, ClangCompiler compiler) {
    super(
        plan,
        compiler,
        Language.CUDA,
        new Shape(
            Offload.CUDA,
            plan.linksDeviceCode(),
            plan.linksDeviceCode(),
            plan.linksDeviceCode() && plan.request().pipeline().lto()),
        // The bridge comes last, so that a stand-in never hides a real header.
        new ClangPasses.Dialect(
            Offload.CUDA,
            "cuda",
            arch -> flags(plan, arch),
            Stream.concat(
                    compiler.bridge().flags().stream(), compiler.bridge().forcedHeader().stream())
                .toList(),
            List.of("-S"),
            true));
    tools = new CudaTools(plan.toolchain(), plan.options());
  }

  @Override
  public Path device(Graph graph, Source source, GpuArch arch) {
    if (shape().bitcode()) {
      return deviceIr(graph, source, arch);
    }
    Command compile =
        passes.compile(
            source, arch, List.of("-S"), List.of(), plan.paths().device(source, arch, "ptx"));
    return graph.output(PtxRepairs.needed(plan.request()) ? PtxRepairs.after(compile) : compile);
  }

  @Override
  public Path assemble(Graph graph, Source source, GpuArch arch, Supplier<Path> text) {
    return shape().bitcode()
        ? bitcode(graph, source, arch, text.get())
        : plan.assemble(graph, tools, source, arch, text.get());
  }

  @Override
  public Path bundle(Graph graph, Source source, List<Image> images) {
    return graph.output(
        tools.bundle(
            source.name(),
            images,
            plan.request().pipeline().rdc(),
            plan.paths().device(source, ".fatbin")));
  }

  /**
   * Whether a source, as the host or the oldest arch sees it, has a {@code __managed__} variable.
   */
  public boolean meetsManagedVariable(Source source) {
    for (GpuArch arch : new GpuArch[] {null, plan.toolchain().targets().get(0).arch()}) {
      List<String> flags = new ArrayList<>(passes.pass(arch).flags());
      flags.addAll(List.of("-E", "-ferror-limit=0", source.path().toString(), "-o", "/dev/null"));
      if (plan.toolchain()
          .run(compiler.clang().tool(), flags)
          .err()
          .contains("does not support __managed__")) {
        return true;
      }
    }
    return false;
  }

  private static List<String> flags(CompilePlan plan, @Nullable GpuArch arch) {
    List<String> flags = ClangPasses.side(plan, arch, List.of("-fgpu-rdc", "--offload-new-driver"));
    // CUB and Thrust put this macro into kernel names, and clang derives it from one pass's arch.
    Set<Integer> archs = new TreeSet<>();
    for (GpuTarget target : plan.toolchain().targets()) {
      archs.add(target.arch().number() * 10);
    }
    flags.addAll(
        List.of(
            "-U__CUDA_ARCH_LIST__", "-D__CUDA_ARCH_LIST__=" + Words.join(archs).replace(" ", "")));
    // The macro reaches the runtime's functions, but not the launches that clang generates.
    if ((plan.options().flags().cuda() + " " + plan.userFlags(null))
        .contains("-DCUDA_API_PER_THREAD_DEFAULT_STREAM")) {
      flags.addAll(List.of("-Xclang", "-fgpu-default-stream=per-thread"));
    }
    if (arch != null && plan.options().fastMath()) {
      flags.addAll(List.of("-fgpu-flush-denormals-to-zero", "-fgpu-approx-transcendentals"));
      flags.addAll(IrTools.FAST_BACK_END);
      for (String function : FAST_FUNCTIONS) {
        flags.add("-D__nv_" + function + "=__nv_fast_" + function);
      }
    }
    return flags;
  }
}
