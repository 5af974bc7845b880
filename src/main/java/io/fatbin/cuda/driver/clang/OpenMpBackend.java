package io.fatbin.cuda.driver.clang;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.device.IrText;
import io.fatbin.cuda.driver.device.IrTools;
import io.fatbin.cuda.driver.flags.FlagFiles;
import io.fatbin.cuda.driver.includes.AssemblerDependencies;
import io.fatbin.cuda.driver.pch.Preambles;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The backend for OpenMP offloading. Both sides stop at IR, where target regions are renamed. */
public final class OpenMpBackend extends ClangBackend implements CompilerBackend.Offloading {
  /** With -S, clang would leave out libdevice and the device runtime. */
  private static final List<String> TO_BITCODE = List.of("-c", "-emit-llvm");

  /** For the front end. Text with the order of its uses cannot be read beside another module. */
  private static final List<String> AS_TEXT = List.of("-emit-llvm", "-no-emit-llvm-uselists");

  private final CudaTools tools;

  public OpenMpBackend(CompilePlan plan, Preambles preambles, Language language) {
    super(
        plan,
        preambles,
        language,
        new DeviceFormat(
            Offload.OPENMP, plan.request().pipeline().complete(), true, isBitcode(plan)),
        new ClangPasses.Dialect(
            Offload.OPENMP,
            language.clangName(),
            arch -> flags(plan, arch),
            plan.clang().shim().locationFlags(),
            TO_BITCODE,
            true));
    tools = new CudaTools(plan.toolchain(), plan.options());
  }

  @Override
  public Path host(Graph graph, Source source, @Nullable Path embedded, boolean assemble) {
    Path ir = hostIr(graph, source);
    Path output = plan.paths().host(source, assemble ? ".o" : ".s");
    // The IR is optimized. The user's flags are repeated for those that concern the back end.
    List<String> arguments = new ArrayList<>(plan.toolchain().host().flags());
    arguments.addAll(List.of("-fPIC", "-O" + plan.options().optimization()));
    arguments.addAll(List.of("-Xclang", "-disable-llvm-passes", "-w"));
    arguments.addAll(plan.userFlags(null));
    arguments.addAll(embedded == null ? List.of() : ClangPasses.embedding(format(), embedded));
    arguments.addAll(
        List.of(assemble ? "-c" : "-S", "-x", "ir", ir.toString(), "-o", output.toString()));
    Label label = new Label("assemble", source.name(), CompilerPass.HOST);
    List<Path> inputs = embedded == null ? List.of(ir) : List.of(ir, embedded);
    return graph.output(
        new Command(label, passes.pass(null).tool(), arguments, inputs, List.of(output))
            .withDependencies(
                new AssemblerDependencies(plan.directory(), ir, 0, plan.userFlags(null))));
  }

  @Override
  public Path device(Graph graph, Source source, GpuArch arch) {
    Path ir = deviceText(graph, source, arch);
    if (format().bitcode()) {
      return ir;
    }
    Label label = new Label("lower", source.name(), arch.toString());
    List<String> flags =
        List.of("-O" + plan.options().optimization(), "-Xclang", "-disable-llvm-passes");
    Path ptx = plan.paths().device(source, arch, "ptx");
    // The optimizer adds calls to parts of the runtime that the front end did not take.
    return graph.output(
        IrTools.toPtx(compiler, label, arch, flags, List.of(ir), List.of(runtime(arch)), ptx));
  }

  @Override
  public Path assemble(Graph graph, Source source, GpuArch arch, Supplier<Path> text) {
    return format().bitcode()
        ? bitcode(graph, source, arch, text.get())
        : graph.output(
            tools.assemble(
                source.name(), arch, true, text.get(), plan.paths().device(source, arch, "cubin")));
  }

  @Override
  public Path bundle(Graph graph, Source source, List<DeviceImage> images) {
    return graph.output(
        tools.bundle(source.name(), images, false, plan.paths().device(source, ".fatbin")));
  }

  /** The same job keeps clang's IR unchanged, as the bitcode that a device's front end reads. */
  private Path hostIr(Graph graph, Source source) {
    Path ir = plan.paths().host(source, ".ll");
    if (graph.producer(ir) == null) {
      Command compile = passes.compile(source, null, List.of("-S", "-emit-llvm"), List.of(), ir);
      String triple = plan.toolchain().host().triple();
      Path bitcode = plan.paths().host(source, ".bc");
      Command encode = IrTools.encode(compiler.clang(), compile.label(), triple, ir, bitcode);
      graph.add(withStableRegions(source, compile.and(encode)));
    }
    return ir;
  }

  private Path deviceText(Graph graph, Source source, GpuArch arch) {
    Path ir = plan.paths().device(source, arch, "ll");
    Path hostBitcode = plan.paths().host(source, ".bc");
    // Clang's driver gives its own host pass the device's flags, and it alone names side files.
    boolean sharesHostPass =
        plan.userFlags(null).equals(plan.userFlags(arch))
            && !FlagFiles.askForSideFiles(plan.userFlags(arch));
    List<Path> inputs = new ArrayList<>(List.of(runtime(arch)));
    inputs.addAll(sharesHostPass ? List.of(hostIr(graph, source), hostBitcode) : List.of());
    List<String> toText =
        Lists.concat(TO_BITCODE, List.of("-Xarch_device", "-Wp," + String.join(",", AS_TEXT)));
    Command compile = withStableRegions(source, passes.compile(source, arch, toText, inputs, ir));
    if (!sharesHostPass) {
      return graph.output(compile);
    }
    List<String> action = new ArrayList<>(AS_TEXT);
    action.addAll(List.of("-fopenmp-host-ir-file-path", hostBitcode.toString()));
    CompilerPass frontEnd = passes.pass(arch).withoutDriver();
    Command direct =
        withStableRegions(
            source, frontEnd.command(compile.label(), action, source.path(), inputs, ir));
    FastPath preambles = passes.frontEndFastPath(source, arch);
    Path hostIr = plan.directory().resolve(hostIr(graph, source));
    return graph.output(compile.withFastPath(new OpenMpFastPath(direct, preambles, hostIr)));
  }

  private Path runtime(GpuArch arch) {
    return compiler.clang().openMpDeviceRuntime(arch).orElseThrow();
  }

  private Command withStableRegions(Source source, Command compile) {
    String id = plan.cuidName(source);
    return compile.withPostProcessor(
        "regions named after " + id, ir -> IrText.withStableRegions(IrText.withoutOffsets(ir), id));
  }

  private static boolean isBitcode(CompilePlan plan) {
    return plan.request().pipeline().lto() && plan.request().pipeline().complete();
  }

  private static List<String> flags(CompilePlan plan, @Nullable GpuArch arch) {
    GpuArch named = arch == null ? plan.toolchain().targets().getFirst().arch() : arch;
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
                + plan.clang().clang().openMpDeviceRuntime(named).orElseThrow(),
        "--end-no-unused-arguments");
  }
}
