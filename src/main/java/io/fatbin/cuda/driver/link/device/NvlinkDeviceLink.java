package io.fatbin.cuda.driver.link.device;

import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.device.IrTools;
import io.fatbin.cuda.driver.flags.Flag;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A device link with the toolkit's nvlink. Clang's bitcode is first optimized as one module. */
abstract class NvlinkDeviceLink extends DeviceLink {
  final CudaTools tools;

  NvlinkDeviceLink(LinkPlan plan, DeviceCode code) {
    super(plan, code);
    tools = new CudaTools(plan.toolchain(), plan.request().compilation());
  }

  /** Links each arch, with further objects and archives in nvcc's format. */
  final List<DeviceImage> link(Collection<Path> fromNvcc) {
    List<DeviceImage> images = new ArrayList<>();
    boolean nvccLto =
        plan.request().pipeline().lto() && plan.toolchain().compiler().takesNvccFlags();
    for (GpuTarget target : plan.toolchain().targets()) {
      GpuArch arch = target.arch();
      List<Path> inputs = new ArrayList<>();
      List<Path> bitcode = new ArrayList<>();
      extract(arch).forEach((unit, image) -> (unit.bitcode() ? bitcode : inputs).add(image));
      if (!bitcode.isEmpty()) {
        inputs.addFirst(optimize(arch, bitcode));
      }
      inputs.addAll(fromNvcc);
      images.add(new DeviceImage(arch, true, file(arch + ".cubin")));
      jobs.add(
          tools.link(plan.subject(), arch, nvccLto, inputs, file(arch + ".cubin"), modules(arch)));
    }
    return images;
  }

  /** The bitcode that joins the program's when that is optimized. */
  List<Path> deviceRuntime(GpuArch arch) {
    return List.of();
  }

  /** Where nvlink lists the modules that it took. */
  final Path modules(GpuArch arch) {
    return file(arch + ".modules");
  }

  /** What all bitcode becomes for an arch: {@code ptx}, then {@code cubin}. */
  final Path optimized(GpuArch arch, String extension) {
    return file(arch + ".lto." + extension);
  }

  private Path optimize(GpuArch arch, List<Path> bitcode) {
    Request.Compilation options = plan.request().compilation();
    List<String> flags = new ArrayList<>(List.of("-O" + options.optimization()));
    // The back end's options would also reach the code of libraries that did not ask for them.
    if (plan.objects().containsAll(code.files())) {
      flags.addAll(options.fastMath() ? IrTools.FAST_BACK_END : List.of());
      flags.addAll(Flag.filter(options.flags().device(), flag -> flag.name().equals("-mllvm")));
    }
    if (clang().clang().major() >= 23) {
      flags.addAll(IrTools.NATIVE_FLOAT_ATOMICS);
    }
    Label label = plan.label("optimize", arch.toString());

    Path ptx = optimized(arch, "ptx");
    jobs.add(IrTools.toPtx(clang(), label, arch, flags, bitcode, deviceRuntime(arch), ptx));
    jobs.add(tools.assemble(plan.subject(), arch, true, ptx, optimized(arch, "cubin")));
    return optimized(arch, "cubin");
  }
}
