package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.driver.device.ResponseFile;
import io.fatbin.cuda.model.Resource;
import java.nio.file.Path;

/** The C++ that GCC compiles for a CUDA source. None of it changes with a kernel's body. */
final class HostText {
  /** In the place of the fatbin, it keeps a host-only object from registering anything. */
  static final String NO_DEVICE_CODE =
      """
      #undef __cudaRegisterBinary
      #define __cudaRegisterBinary(callback)
      #undef ____cudaRegisterLinkedBinary
      #define ____cudaRegisterLinkedBinary(callback)
      """;

  private static final String FATBIN = Resource.text(HostText.class, "fatbin.h");

  private HostText() {}

  /** What the stubs include for a fatbin. It leaves the reading of that to the assembler. */
  static String including(Path fatbin, boolean relocatable) {
    return "#define __CUDA_MAVEN_FATBIN "
        + ResponseFile.forAssembler(fatbin)
        + "\n#define __CUDA_MAVEN_RELOCATABLE "
        + (relocatable ? 1 : 0)
        + "\n"
        + FATBIN;
  }

  /**
   * Empties the lines that cudafe++ has put under {@code #if 0}: the device's code. It writes no
   * raw strings, so a line that looks like a directive is one.
   */
  static String withoutDeviceCode(String text) {
    StringBuilder kept = new StringBuilder(text.length());
    int depth = 0;
    for (String line : text.split("\n")) {
      if (depth > 0 ? line.startsWith("#if") : line.equals("#if 0")) {
        depth++;
      } else if (depth == 0) {
        kept.append(line);
      } else if (line.startsWith("#endif")) {
        depth--;
      }
      kept.append('\n');
    }
    return kept.toString();
  }
}
