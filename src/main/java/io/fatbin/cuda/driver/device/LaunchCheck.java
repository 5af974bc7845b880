package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.DeviceNames;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Compares the names that host code registers with those that the device images hold. A name that
 * is missing links without complaint, and fails only when it is used on a GPU.
 */
public final class LaunchCheck {
  private static final int MOST_SHOWN = 10;

  private LaunchCheck() {}

  /**
   * Checks, and lists the registered names in a file.
   *
   * @param images one for each arch
   * @return warnings for the names that only some archs hold
   * @throws BuildException if no arch holds a name
   */
  public static String run(
      String subject, Set<String> registered, List<DeviceImage> images, Path directory, Path list)
      throws IOException {
    Map<String, List<GpuArch>> lacking = new TreeMap<>();
    for (DeviceImage image : registered.isEmpty() ? List.<DeviceImage>of() : images) {
      Set<String> held = DeviceNames.heldBy(Bytes.of(directory.resolve(image.file())));
      for (String name : registered) {
        if (!held.contains(name)) {
          lacking.computeIfAbsent(name, key -> new ArrayList<>()).add(image.arch());
        }
      }
    }
    List<String> errors = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    for (Map.Entry<String, List<GpuArch>> entry : lacking.entrySet()) {
      String name = entry.getKey();
      if (entry.getValue().size() == images.size()) {
        errors.add(
            subject + ": error: the host registers " + name + ", but no device image holds it");
      } else {
        warnings.add(
            "%s: warning: %s is missing for %s, and cannot be used on such a GPU"
                .formatted(subject, name, Lists.join(entry.getValue())));
      }
    }
    if (!errors.isEmpty()) {
      throw new BuildException(abridge(errors));
    }
    Files.write(list, registered);
    return abridge(warnings);
  }

  private static String abridge(List<String> lines) {
    int hidden = lines.size() - MOST_SHOWN;
    return hidden <= 0
        ? String.join("\n", lines)
        : String.join("\n", lines.subList(0, MOST_SHOWN)) + "\n(and " + hidden + " more)";
  }
}
