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
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** HIP's device link: lld links each arch's bitcode, and all objects share one offload bundle. */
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
      List<String> flags = new ArrayList<>(HipTools.LINK_FLAGS);
      flags.add("-plugin-opt=-amdgpu-internalize-symbols");
      Collections.addAll(flags, "-plugin-opt=mcpu=" + arch, "-plugin-opt=O" + level);
      Collections.addAll(flags, "--lto-CGO" + level, "@" + list, "-o", linked.toString());
      Label label = plan.label("device-link", arch.toString());
      Command link = new Command(label, lld, flags, bitcode, List.of(linked));
      jobs.add(link.withText(list, ResponseFiles.of(bitcode)));
      images.add(new DeviceImage(arch, true, linked));
    }
    Path bundle = file("linked.fatbin");
    String triple = plan.toolchain().host().triple();
    jobs.add(HipTools.bundle(plan.subject(), plan.directory(), triple, images, bundle));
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
