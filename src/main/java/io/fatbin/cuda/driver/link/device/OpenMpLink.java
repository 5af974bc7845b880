package io.fatbin.cuda.driver.link.device;

import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.process.ResponseFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** OpenMP's device link: a cubin for each arch, and code that hands them to libomptarget. */
final class OpenMpLink extends NvlinkDeviceLink {
  OpenMpLink(LinkPlan plan, DeviceCode code) {
    super(plan, code);
    List<DeviceImage> images = link(List.of());
    checkLaunches(images);
    List<Path> cubins = images.stream().map(DeviceImage::file).toList();
    List<String> items = new ArrayList<>();
    for (DeviceImage image : images) {
      items.add(image.arch() + ", " + ResponseFiles.forAssembler(image.file()));
    }
    String list = RegistrationCode.list("IMAGES", items);
    RegistrationCode.add(this, "openmp.c", List.of(), cubins, () -> list);
  }

  @Override
  List<Path> deviceRuntime(GpuArch arch) {
    return List.of(clang().clang().openMpDeviceRuntime(arch).orElseThrow());
  }
}
