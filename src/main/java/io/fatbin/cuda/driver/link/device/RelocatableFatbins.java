package io.fatbin.cuda.driver.link.device;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.Fatbin;
import io.fatbin.cuda.binary.OffloadImage;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gathers the fatbins of clang's objects, as they were before the device link. The driver links
 * their PTX on a GPU that has no machine code. Nvcc's objects hold their own.
 */
final class RelocatableFatbins {
  private final CudaLink link;
  private final List<Path> ofLto = new ArrayList<>();

  /** Adds the jobs to a link whose archs have been planned. */
  RelocatableFatbins(CudaLink link) {
    this.link = link;
    LinkPlan plan = link.plan;
    if (link.code.units().stream().anyMatch(DeviceCode.Unit::bitcode)) {
      List<DeviceImage> images = new ArrayList<>();
      for (GpuTarget target : plan.toolchain().targets()) {
        Path image = link.optimized(target.arch(), target.ptx() ? "ptx" : "cubin");
        images.add(new DeviceImage(target.arch(), !target.ptx(), image));
      }
      ofLto.add(link.file("lto.fatbin"));
      link.jobs.add(link.tools.bundle(plan.subject(), images, true, ofLto.getFirst()));
    }
    link.jobs.add(
        new JavaTask(
            plan.label("gather", "later GPUs"),
            Lists.join(link.code.units()) + Lists.join(plan.toolchain().targets()),
            Lists.concat(link.code.files(), ofLto),
            List.of(file()),
            outputs -> write(outputs.getFirst())));
  }

  /** The fatbins, one after another. */
  Path file() {
    return link.file("relocatable.fatbins");
  }

  /** The macros for them in the registration's code. */
  String macros() throws IOException {
    List<Elf> objects = cubinObjects();
    boolean whole = objects.stream().allMatch(object -> fatbin(object).isPresent());
    return RegistrationCode.path("RELOCATABLE_FATBINS", file())
        + "#define OWN_FATBINS %s\n".formatted(objects.size() + ofLto.size())
        + "#define WHOLE %s\n".formatted(whole ? 1 : 0)
        + "#define LACKS_PTX %s\n".formatted(withoutPtx().isEmpty() ? 0 : 1);
  }

  private String write(Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      for (Elf object : cubinObjects()) {
        append(out, fatbin(object).orElse(new byte[0]));
      }
      for (Path fatbin : ofLto) {
        append(out, Files.readAllBytes(link.plan.directory().resolve(fatbin)));
      }
    }
    List<String> lacking = withoutPtx();
    return lacking.isEmpty()
        ? ""
        : link.plan.subject()
            + ": warning: it will not run on later GPUs than gpuArchs names, because "
            + lacking.getFirst()
            + " holds no PTX. Build that again, or name the archs with -real.";
  }

  /** The objects that lack PTX though the archs ask for it. */
  private List<String> withoutPtx() throws IOException {
    List<String> lacking = new ArrayList<>();
    if (link.plan.toolchain().targets().stream().noneMatch(GpuTarget::ptx)) {
      return lacking;
    }
    for (Elf object : cubinObjects()) {
      if (!hasPtx(new Bytes(object.name(), ByteBuffer.wrap(fatbin(object).orElse(new byte[0]))))) {
        lacking.add(object.name());
      }
    }
    for (Path input : link.code.fromNvcc()) {
      for (Elf object : DeviceCode.objectsIn(link.plan.directory().resolve(input))) {
        if (!object.sections(DeviceCodeScan.NVCC_SECTION).stream()
            .map(object::content)
            .allMatch(RelocatableFatbins::hasPtx)) {
          lacking.add(object.name());
        }
      }
    }
    return lacking;
  }

  private static void append(OutputStream out, byte[] fatbin) throws IOException {
    out.write(fatbin);
    out.write(new byte[-fatbin.length & 7]);
  }

  private static boolean hasPtx(Bytes fatbin) {
    return Fatbin.images(fatbin).stream().anyMatch(image -> !image.cubin());
  }

  private List<Elf> cubinObjects() throws IOException {
    List<DeviceCode.Unit> units =
        link.code.units().stream().filter(unit -> !unit.bitcode()).toList();
    return new DeviceCode(Offload.CUDA, units, List.of()).objects(link.plan.directory());
  }

  private static Optional<byte[]> fatbin(Elf object) {
    return OffloadImage.in(object).stream().flatMap(image -> image.fatbin().stream()).findFirst();
  }
}
