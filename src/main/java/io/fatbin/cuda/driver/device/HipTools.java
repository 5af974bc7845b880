package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.binary.HipBundle;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.gpu.GpuArch;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Links and bundles code objects for AMD GPUs. */
public final class HipTools {
  /** With these, lld links a code object. */
  public static final List<String> LINK_FLAGS =
      List.of("-m", "elf64_amdgpu", "--no-undefined", "-shared");

  private HipTools() {}

  public static JavaTask bundle(
      String subject, Path directory, String hostTriple, List<DeviceImage> images, Path bundle) {
    SortedMap<GpuArch, Path> files = new TreeMap<>();
    images.forEach(image -> files.put(image.arch(), directory.resolve(image.file())));
    return new JavaTask(
        new Label("bundle", subject, ""),
        hostTriple,
        images.stream().map(DeviceImage::file).toList(),
        List.of(bundle),
        outputs -> {
          HipBundle.write(outputs.getFirst(), hostTriple, files);
          return "";
        });
  }
}
