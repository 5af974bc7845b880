package io.fatbin.cuda.driver.link.device;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.DeviceNames;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.OffloadImage;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.device.LaunchCheck;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Job;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.EnumNames;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.clang.ClangCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Plans the jobs that link relocatable device code, and wrap the result in a host object. */
public abstract class DeviceLink {
  final LinkPlan plan;
  public final DeviceCode code;
  public final List<Job> jobs = new ArrayList<>();

  /** The outputs of the checks that must pass. */
  public final List<Path> checks = new ArrayList<>();

  /** What the host link needs besides {@link #object}. */
  public final List<String> libraries = new ArrayList<>();

  private final Path folder;

  DeviceLink(LinkPlan plan, DeviceCode code) {
    this.plan = plan;
    this.code = code;
    Offload offload = code.offload();
    folder = offload == Offload.CUDA ? plan.folder() : plan.folder().resolve(EnumNames.of(offload));
    requireCubins(plan.toolchain().targets());
  }

  /** Plans the link. A new kind of offloading is added here. */
  public static DeviceLink of(LinkPlan plan, DeviceCode code) {
    boolean matches =
        code.offload() == Offload.OPENMP
            ? plan.request().toolchain().openmp()
            : code.offload() == plan.toolchain().toolkit().vendor().offload();
    if (!matches) {
      throw new BuildException(
          "error: %s holds device code for %s, which this module is not built for.\n%s",
          code.files().getFirst(),
          EnumNames.of(code.offload()),
          code.offload() == Offload.OPENMP ? "Set openmp to true." : "Check gpuArchs.");
    }
    return switch (code.offload()) {
      case HIP -> new HipLink(plan, code);
      case OPENMP -> new OpenMpLink(plan, code);
      case CUDA, NONE -> new CudaLink(plan, code);
    };
  }

  /** A device link makes machine code, so an arch that asks for PTX alone cannot be served. */
  public static void requireCubins(List<GpuTarget> targets) {
    for (GpuTarget target : targets) {
      if (!target.cubin()) {
        throw new BuildException(
            "Relocatable device code is linked to machine code, but gpuArchs asks for PTX alone"
                + " with %s.\n"
                + "Use %s in its place, or build without rdc.",
            target, target.arch());
      }
    }
  }

  public final Path object() {
    return file("registration.o");
  }

  final Path file(String name) {
    return folder.resolve(name);
  }

  /** The clang that links bitcode. */
  final ClangCompiler clang() {
    Optional<ClangCompiler> clang = plan.toolchain().clang();
    if (clang.isPresent()) {
      return clang.get();
    }
    throw new BuildException(
        "error: %s links device code that clang has built with lto, and nvcc cannot read.\n"
            + "Build both with one compiler.",
        plan.subject());
  }

  /** Adds the job that copies an arch's images out of the objects, and returns them by unit. */
  final Map<DeviceCode.Unit, Path> extract(GpuArch arch) {
    Map<DeviceCode.Unit, Path> images = new LinkedHashMap<>();
    for (DeviceCode.Unit unit : code.units()) {
      // The linkers name these files in their errors.
      String name = String.valueOf(unit.file().getFileName()).replaceAll("[^\\w.+-]", "_");
      String extension = unit.bitcode() ? ".bc" : ".cubin";
      images.put(unit, file(arch + "/" + images.size() + "-" + name + extension));
    }
    if (!images.isEmpty()) {
      jobs.add(
          new JavaTask(
              plan.label("extract", arch.toString()),
              Lists.join(code.units()),
              code.files(),
              List.copyOf(images.values()),
              outputs -> {
                List<Elf> objects = code.objects(plan.directory());
                for (int i = 0; i < objects.size(); i++) {
                  Files.write(outputs.get(i), image(objects.get(i), arch).toArray());
                }
                return "";
              }));
    }
    return images;
  }

  /** Adds the check that the linked images hold what the objects register. */
  final void checkLaunches(List<DeviceImage> images) {
    if (!plan.request().pipeline().launchCheck()) {
      return;
    }
    List<Path> inputs = new ArrayList<>(code.files());
    images.forEach(image -> inputs.add(image.file()));
    checks.add(file("linked.names"));
    jobs.add(
        new JavaTask(
            plan.label("check", ""),
            Lists.join(code.units()),
            inputs,
            List.copyOf(checks),
            outputs ->
                LaunchCheck.run(
                    plan.subject(), registered(), images, plan.directory(), outputs.getFirst())));
  }

  private Set<String> registered() throws IOException {
    Set<String> names = new TreeSet<>();
    code.objects(plan.directory()).forEach(each -> names.addAll(DeviceNames.registeredBy(each)));
    for (Path object : code.fromNvcc()) {
      // Which members of an archive are linked is nvlink's decision.
      if (plan.objects().contains(object)) {
        names.addAll(DeviceNames.registeredBy(Elf.read(plan.directory().resolve(object))));
      }
    }
    return names;
  }

  private Bytes image(Elf object, GpuArch arch) {
    List<OffloadImage> images = new ArrayList<>(OffloadImage.in(object));
    images.removeIf(image -> image.offload() != code.offload());
    List<OffloadImage> matching =
        images.stream().filter(image -> image.arch().equals(arch.toString())).toList();
    if (matching.isEmpty()) {
      throw lacks(object.name(), images.stream().map(OffloadImage::arch).toList(), arch);
    }
    if (matching.size() > 1) {
      throw new BuildException(
          "error: %s has several images for %s.\nDo not merge objects with ld -r.",
          object.name(), arch);
    }
    return matching.getFirst().content();
  }

  static BuildException lacks(String object, Collection<?> archs, GpuArch wanted) {
    return new BuildException(
        "error: %s has device code for %s, but none for %s.\n"
            + "Build it for %s too, or take that arch out of gpuArchs.",
        object, Lists.join(archs), wanted, wanted);
  }
}
