package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.device.ParameterCheck;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.support.ClasspathText;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Edits the host C++ that nvcc makes of a CUDA source, so that no kernel's body affects it. */
final class NvccHostSource {
  /** In the place of the fatbin, it keeps a host-only object from registering anything. */
  static final String NO_DEVICE_CODE =
      """
      #undef __cudaRegisterBinary
      #define __cudaRegisterBinary(callback)
      #undef ____cudaRegisterLinkedBinary
      #define ____cudaRegisterLinkedBinary(callback)
      """;

  private static final String FATBIN = ClasspathText.text(NvccHostSource.class, "fatbin.h");

  private static final Pattern SIZE =
      Pattern.compile("_ZZL?(\\d+)__device_stub_(_Z).*__cuda_maven_size__par(\\d+)");
  private static final Pattern PLAIN_NAME = Pattern.compile("_Z(\\d+)");

  private NvccHostSource() {}

  /** What the stubs include for a fatbin. It leaves the reading of that to the assembler. */
  static String including(Path fatbin, boolean relocatable) {
    return "#define __CUDA_MAVEN_FATBIN "
        + ResponseFiles.forAssembler(fatbin)
        + "\n#define __CUDA_MAVEN_RELOCATABLE "
        + (relocatable ? 1 : 0)
        + "\n"
        + FATBIN;
  }

  /** Reads the symbols that the macro in {@code fatbin.h} has left. */
  static Map<ParameterCheck.Parameter, Long> parameterSizes(Elf object) {
    Map<ParameterCheck.Parameter, Long> sizes = new HashMap<>();
    for (Elf.Symbol symbol : object.symbols()) {
      Matcher size = SIZE.matcher(symbol.name());
      // On the host, an extended lambda is a wrapper of another size.
      if (size.matches() && !symbol.name().contains("_wrapper_t")) {
        String kernel =
            symbol.name().substring(size.start(2), size.end(1) + Integer.parseInt(size.group(1)));
        int index = Integer.parseInt(size.group(3));
        sizes.put(new ParameterCheck.Parameter(kernel, index), symbol.size());
        // The stub of an extern "C" kernel has a mangled name too.
        Matcher plain = PLAIN_NAME.matcher(kernel);
        if (plain.lookingAt()) {
          String name =
              kernel.substring(plain.end(), plain.end() + Integer.parseInt(plain.group(1)));
          sizes.merge(
              new ParameterCheck.Parameter(name, index),
              symbol.size(),
              (one, other) -> one.equals(other) ? one : null);
        }
      }
    }
    return sizes;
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
