package io.fatbin.cuda.driver.device;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Compares the size of each struct that a kernel takes by value, as the host and as each arch see
 * it. A launch copies as many bytes as the device expects, whatever the host has laid out.
 */
public final class ParameterCheck {
  private static final String ENTRY = ".entry ";
  private static final Pattern AGGREGATE = Pattern.compile("_param_(\\d+)\\[(\\d+)]");
  private static final Pattern FILE_LOCAL =
      Pattern.compile("^__nv_static_\\d+_\\w+?_(?=_Z)|__intern__\\w+$");

  /** The start of a mangled name outside any namespace. */
  private static final Pattern GLOBAL_NAME = Pattern.compile("_ZL?(\\d{1,4})");

  /** Mangled parameters whose only structs are the toolkit's vectors, which have one layout. */
  private static final Pattern ONLY_VECTORS =
      Pattern.compile(
          "([a-zPKV]|S\\d*_|4dim3|4int[1-4]|5(char|uint|long)[1-4]|6(uchar|short|ulong|float)[1-4]|7(ushort|double)[1-4])++");

  /** One parameter of a kernel, counted from 0. */
  public record Parameter(String kernel, int index) {}

  private ParameterCheck() {}

  /** Throws a {@link BuildException} for the first parameter that differs. */
  public static void run(Source source, Map<Parameter, Long> onHost, GpuArch arch, Path ptx)
      throws IOException {
    for (Map.Entry<Parameter, Long> size :
        aggregates(Files.readString(ptx, ISO_8859_1)).entrySet()) {
      Parameter parameter = size.getKey();
      long expected = onHost.getOrDefault(parameter, size.getValue());
      if (expected != size.getValue()) {
        throw new BuildException(
            "%s: error: parameter %s of %s has %s bytes on the host, but %s for %s",
            source.path(),
            parameter.index() + 1,
            parameter.kernel(),
            expected,
            size.getValue(),
            arch);
      }
    }
  }

  /** Whether a kernel in the PTX may take a struct by value, other than a vector such as float4. */
  public static boolean takesStructs(String ptx) {
    return !aggregates(ptx).keySet().stream().allMatch(each -> takesOnlyVectors(each.kernel()));
  }

  private static boolean takesOnlyVectors(String kernel) {
    Matcher name = GLOBAL_NAME.matcher(kernel);
    int parameters =
        name.lookingAt() ? name.end() + Integer.parseInt(name.group(1)) : kernel.length();
    return parameters < kernel.length()
        && ONLY_VECTORS.matcher(kernel.substring(parameters)).matches();
  }

  private static Map<Parameter, Long> aggregates(String ptx) {
    Map<Parameter, Long> sizes = new LinkedHashMap<>();
    for (int at = ptx.indexOf(ENTRY); at >= 0; at = ptx.indexOf(ENTRY, at + 1)) {
      int open = ptx.indexOf('(', at);
      int close = ptx.indexOf(')', at);
      if (open >= 0 && close > open) {
        String kernel =
            FILE_LOCAL.matcher(ptx.substring(at + ENTRY.length(), open).strip()).replaceAll("");
        for (Matcher size = AGGREGATE.matcher(ptx).region(open, close); size.find(); ) {
          Parameter parameter = new Parameter(kernel, Integer.parseInt(size.group(1)));
          sizes.put(parameter, Long.parseLong(size.group(2)));
        }
      }
    }
    return sizes;
  }
}
