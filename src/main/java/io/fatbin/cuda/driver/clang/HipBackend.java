package io.fatbin.cuda.driver.clang;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.device.GlobalOrder;
import io.fatbin.cuda.driver.device.HipTools;
import io.fatbin.cuda.driver.pch.Preambles;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.model.options.Embedded;
import io.fatbin.cuda.model.options.Emit;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The backend for HIP on AMD GPUs. Relocatable code is bitcode, since only that can be linked. */
public final class HipBackend extends ClangBackend implements CompilerBackend.Offloading {
  private final IrPasses irPasses;

  public HipBackend(CompilePlan plan, Preambles preambles, Language language) {
    super(plan, preambles, language, formatOf(plan), dialect(plan, language));
    Command.PostProcessor order = GlobalOrder.postProcessor(compiler.clang().major());
    irPasses = new IrPasses(plan, passes, _ -> order, _ -> List.of());
  }

  private static DeviceFormat formatOf(CompilePlan plan) {
    boolean bitcode =
        plan.request().pipeline().rdc() && plan.request().pipeline().emit() == Emit.BINARY;
    return new DeviceFormat(Offload.HIP, plan.linksDeviceCode(), plan.linksDeviceCode(), bitcode);
  }

  private static ClangPasses.Dialect dialect(CompilePlan plan, Language language) {
    List<String> last = new ArrayList<>(plan.clang().shim().flags());
    // A .cu source expects its runtime's header to be there, and a .hip source includes it.
    last.addAll(language == Language.CUDA ? plan.clang().shim().forcedHeader() : List.of());
    return new ClangPasses.Dialect(
        Offload.HIP, "hip", arch -> flags(plan, arch), last, List.of("-S"), dropsUnusedCode(plan));
  }

  @Override
  public boolean makes(Embedded image) {
    return image == Embedded.FATBIN && super.makes(image);
  }

  @Override
  public String identity() {
    return super.identity() + Fingerprint.ofInstalled(compiler.clang().lld().stream().toList());
  }

  /** HIP's host code always refers to a bundle, so a host-only object gets an empty one. */
  @Override
  public Path host(Graph graph, Source source, @Nullable Path embedded, boolean assemble) {
    if (embedded == null && assemble) {
      return graph.output(
          passes.host(source, DeviceFormat.NONE, bundle(graph, source, List.of()), true));
    }
    return super.host(graph, source, embedded, assemble);
  }

  @Override
  public Path device(Graph graph, Source source, GpuArch arch) {
    return format().bitcode()
        ? forDeviceLink(
            graph,
            irPasses.compile(source, arch, "-emit-llvm", plan.paths().device(source, arch, "ll")))
        : graph.output(
            irPasses.compile(source, arch, "-S", plan.paths().device(source, arch, "s")));
  }

  /** One job goes from the source to a linked code object. */
  @Override
  public Path assemble(Graph graph, Source source, GpuArch arch, Supplier<Path> text) {
    if (format().bitcode()) {
      return bitcode(graph, source, arch, text.get());
    }
    Path object = plan.paths().device(source, arch, "o");
    Path linked = plan.paths().device(source, arch, "hsaco");
    List<String> arguments =
        Lists.concat(HipTools.LINK_FLAGS, List.of(object.toString(), "-o", linked.toString()));
    Tool lld = Tool.of(compiler.clang().lld().orElseThrow());
    return graph.output(
        irPasses.compile(source, arch, "-emit-obj", object).then(lld, arguments, List.of(linked)));
  }

  @Override
  public Path bundle(Graph graph, Source source, List<DeviceImage> images) {
    String triple = plan.toolchain().host().triple();
    Path fatbin = plan.paths().device(source, ".fatbin");
    return graph.output(HipTools.bundle(source.name(), plan.directory(), triple, images, fatbin));
  }

  /**
   * A preamble reorders the weak functions of HIP's headers, and may lose an error that then only
   * lld finds. So it serves only the device passes that optimize and link.
   */
  private static boolean dropsUnusedCode(CompilePlan plan) {
    return !plan.request().pipeline().rdc()
        && plan.request().pipeline().emit() == Emit.BINARY
        && !plan.options().optimization().equals("0");
  }

  private static List<String> flags(CompilePlan plan, @Nullable GpuArch arch) {
    // With the old driver's host code, each object registers its own kernels.
    List<String> flags = ClangPasses.side(plan, arch, List.of("-fgpu-rdc"));
    flags.add("--no-offload-new-driver");
    if (arch != null) {
      flags.add("--no-gpu-bundle-output");
      if (plan.options().fastMath()) {
        flags.addAll(List.of("-fgpu-flush-denormals-to-zero", "-fgpu-approx-transcendentals"));
        flags.add("-fno-hip-fp32-correctly-rounded-divide-sqrt");
      }
    }
    return flags;
  }
}
