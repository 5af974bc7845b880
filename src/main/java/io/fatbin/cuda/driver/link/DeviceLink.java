package io.fatbin.cuda.driver.link;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.DeviceNames;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.OffloadImage;
import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.device.LaunchCheck;
import io.fatbin.cuda.engine.Job;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.engine.Step;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.GpuTarget;
import io.fatbin.cuda.model.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The jobs from relocatable device code to one host object that registers the linked fatbin. */
final class DeviceLink {
  private final LinkPlan plan;
  private final DeviceCode code;
  private final CudaTools tools;
  private final List<Job> jobs = new ArrayList<>();
  private final List<Path> checks = new ArrayList<>();
  private final Path object;

  DeviceLink(LinkPlan plan, DeviceCode code) {
    this.plan = plan;
    this.code = code;
    this.tools = new CudaTools(plan.toolchain().programs(), plan.request().compilation());
    requireCubins(plan.toolchain().targets());
    Set<Path> fromNvcc = new LinkedHashSet<>(code.fromNvcc());
    // For launches from device code. Nvlink leaves it out where nothing calls it.
    plan.toolchain().toolkit().library("libcudadevrt.a").ifPresent(fromNvcc::add);
    List<CudaTools.Image> images = new ArrayList<>();
    List<Path> moduleLists = new ArrayList<>();
    for (GpuTarget target : plan.toolchain().targets()) {
      List<Path> inputs = extract(target.arch());
      inputs.addAll(fromNvcc);
      Path cubin = plan.folder().resolve(target.arch() + ".cubin");
      Path modules = plan.folder().resolve(target.arch() + ".modules");
      jobs.add(tools.link(plan.subject(), target.arch(), inputs, cubin, modules));
      images.add(new CudaTools.Image(target.arch(), true, cubin));
      moduleLists.add(modules);
    }
    Path fatbin = plan.folder().resolve("linked.fatbin");
    jobs.add(tools.bundle(plan.subject(), images, fatbin));
    if (plan.request().pipeline().launchCheck()) {
      check(images);
    }
    object = plan.folder().resolve("registration.o");
    jobs.addAll(Registration.jobs(plan, fatbin, moduleLists, List.copyOf(fromNvcc), object));
  }

  /** Nvlink makes machine code, so an arch that asks for PTX alone cannot be served. */
  static void requireCubins(List<GpuTarget> targets) {
    for (GpuTarget target : targets) {
      if (!target.cubin()) {
        throw new BuildException(
            "Relocatable device code is linked to machine code, but gpuArchs asks for PTX alone"
                + " with "
                + target
                + ".\nUse "
                + target.arch()
                + " in its place, or build without rdc.");
      }
    }
  }

  List<Job> jobs() {
    return jobs;
  }

  Path object() {
    return object;
  }

  /** The outputs of the checks that must pass. */
  List<Path> checks() {
    return checks;
  }

  /** Adds the job that copies an arch's cubins out of the objects, and returns them. */
  private List<Path> extract(GpuArch arch) {
    List<Path> cubins = new ArrayList<>();
    for (DeviceCode.Unit unit : code.units()) {
      // Nvlink names these files in its errors.
      String name = String.valueOf(unit.file().getFileName()).replaceAll("[^\\w.+-]", "_");
      cubins.add(
          plan.folder().resolve(arch.toString()).resolve(cubins.size() + "-" + name + ".cubin"));
    }
    if (!cubins.isEmpty()) {
      jobs.add(
          new Step(
              new Label("extract", plan.subject(), arch.toString()),
              Words.join(code.units()),
              files(),
              List.copyOf(cubins),
              outputs -> {
                List<Elf> objects = objects();
                for (int i = 0; i < objects.size(); i++) {
                  Files.write(outputs.get(i), cubin(objects.get(i), arch).toArray());
                }
                return "";
              }));
    }
    return cubins;
  }

  private static Bytes cubin(Elf object, GpuArch arch) {
    List<OffloadImage> images = OffloadImage.in(object);
    List<OffloadImage> matching =
        images.stream().filter(image -> image.arch().equals(arch.toString())).toList();
    if (matching.isEmpty()) {
      throw new BuildException(
          "error: "
              + object.name()
              + " has device code for "
              + Words.join(images.stream().map(OffloadImage::arch).toList())
              + ", but none for "
              + arch
              + ".\nBuild it for "
              + arch
              + " too, or take that arch out of gpuArchs.");
    }
    if (matching.size() > 1 || !Elf.matches(matching.get(0).content())) {
      throw new BuildException(
          "error: the device code of "
              + object.name()
              + " is not one cubin for "
              + arch
              + ".\nBuild it without -foffload-lto, and do not merge objects with ld -r.");
    }
    return matching.get(0).content();
  }

  private void check(List<CudaTools.Image> images) {
    List<Path> inputs = new ArrayList<>(files());
    images.forEach(image -> inputs.add(image.file()));
    checks.add(plan.folder().resolve("linked.names"));
    jobs.add(
        new Step(
            new Label("check", plan.subject(), ""),
            Words.join(code.units()),
            inputs,
            List.copyOf(checks),
            outputs -> {
              Set<String> registered = new TreeSet<>();
              objects().forEach(each -> registered.addAll(DeviceNames.registeredBy(each)));
              return LaunchCheck.run(
                  plan.subject(), registered, images, plan.directory(), outputs.get(0));
            }));
  }

  private List<Path> files() {
    return code.units().stream().map(DeviceCode.Unit::file).distinct().toList();
  }

  /** The units' objects, with each archive read once. */
  private List<Elf> objects() throws IOException {
    Map<Path, List<Elf>> byFile = new HashMap<>();
    for (Path file : files()) {
      byFile.put(file, DeviceCode.objects(plan.directory().resolve(file)));
    }
    return code.units().stream()
        .map(unit -> requireNonNull(byFile.get(unit.file())).get(unit.member()))
        .toList();
  }
}
