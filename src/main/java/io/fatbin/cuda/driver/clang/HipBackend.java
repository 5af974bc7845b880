package io.fatbin.cuda.driver.clang;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.device.HipTools;
import io.fatbin.cuda.driver.pch.Preambles;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.model.options.Embedded;
import io.fatbin.cuda.model.options.Emit;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** HIP, for AMD GPUs. Relocatable code is always bitcode, because only bitcode can be linked. */
public final class HipBackend extends ClangBackend implements CompilerBackend.Offloading {
  public HipBackend(CompilePlan plan, Preambles preambles, Language language) {
    super(
        plan,
        preambles,
        language,
        new DeviceFormat(
            Offload.HIP,
            plan.linksDeviceCode(),
            plan.linksDeviceCode(),
            plan.request().pipeline().rdc() && plan.request().pipeline().emit() == Emit.BINARY),
        new ClangPasses.Dialect(
            Offload.HIP,
            "hip",
            arch -> flags(plan, arch),
            // A .cu source expects its runtime's header to be there, and a .hip source includes it.
            Stream.concat(
                    plan.clang().shim().flags().stream(),
                    language == Language.CUDA
                        ? plan.clang().shim().forcedHeader().stream()
                        : Stream.empty())
                .toList(),
            List.of("-S"),
            dropsUnusedCode(plan)));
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
        ? deviceIr(graph, source, arch)
        : graph.output(
            passes.compile(
                source, arch, List.of("-S"), List.of(), plan.paths().device(source, arch, "s")));
  }

  /** Clang goes from the source to a linked code object in one run. */
  @Override
  public Path assemble(Graph graph, Source source, GpuArch arch, Supplier<Path> text) {
    return format().bitcode()
        ? bitcode(graph, source, arch, text.get())
        : graph.output(
            passes.compile(
                source,
                arch,
                List.of("-c"),
                List.of(),
                plan.paths().device(source, arch, "hsaco")));
  }

  @Override
  public Path bundle(Graph graph, Source source, List<DeviceImage> images) {
    return graph.output(
        HipTools.bundle(
            source.name(),
            plan.directory(),
            plan.toolchain().host().triple(),
            images,
            plan.paths().device(source, ".fatbin")));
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
      flags.addAll(
          plan.options().fastMath()
              ? List.of(
                  "-fgpu-flush-denormals-to-zero",
                  "-fgpu-approx-transcendentals",
                  "-fno-hip-fp32-correctly-rounded-divide-sqrt")
              : List.of());
    }
    return flags;
  }
}
