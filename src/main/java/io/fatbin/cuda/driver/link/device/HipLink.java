package io.fatbin.cuda.driver.link.device;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.device.HipTools;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.process.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * HIP's device link: lld joins the bitcode of each arch, and every object is pointed at one bundle.
 */
final class HipLink extends DeviceLink {
  HipLink(LinkPlan plan, DeviceCode code) {
    super(plan, code);
    Tool lld = Tool.of(clang().clang().lld().orElseThrow());
    String level = plan.request().compilation().optimization().replaceFirst("[sz]", "2");
    List<DeviceImage> images = new ArrayList<>();
    for (GpuTarget target : plan.toolchain().targets()) {
      GpuArch arch = target.arch();
      List<Path> bitcode = List.copyOf(extract(arch).values());
      Path linked = file(arch + ".hsaco");
      Path list = file(arch + ".rsp");
      jobs.add(
          new Command(
                  new Label("device-link", plan.subject(), arch.toString()),
                  lld,
                  List.of(
                      "-m",
                      "elf64_amdgpu",
                      "--no-undefined",
                      "-shared",
                      "-plugin-opt=-amdgpu-internalize-symbols",
                      "-plugin-opt=mcpu=" + arch,
                      "-plugin-opt=O" + level,
                      "--lto-CGO" + level,
                      "@" + list,
                      "-o",
                      linked.toString()),
                  bitcode,
                  List.of(linked))
              .withText(list, ResponseFiles.of(bitcode)));
      images.add(new DeviceImage(arch, true, linked));
    }
    Path bundle = file("linked.fatbin");
    jobs.add(
        HipTools.bundle(
            plan.subject(), plan.directory(), plan.toolchain().host().triple(), images, bundle));
    checkLaunches(images);
    RegistrationCode.add(
        this,
        "hip.c",
        code.files(),
        List.of(bundle),
        () ->
            RegistrationCode.path("BUNDLE", bundle)
                + RegistrationCode.list("BUNDLE_NAMES", needed("__hip_fatbin"))
                + RegistrationCode.list("HANDLE_NAMES", needed("__hip_gpubin_handle")));
  }

  private Set<String> needed(String prefix) throws IOException {
    Set<String> names = new TreeSet<>();
    for (Elf object : code.objects(plan.directory())) {
      object.symbols().stream()
          .filter(symbol -> !symbol.defined() && symbol.name().matches(prefix + "(_[0-9a-f]+)?"))
          .forEach(symbol -> names.add(symbol.name()));
    }
    return names;
  }
}
