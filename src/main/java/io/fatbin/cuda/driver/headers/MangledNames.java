package io.fatbin.cuda.driver.headers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import java.util.regex.Pattern;
/**
 * Finds names that a preamble may have changed. Where a template's signature holds an expression,
 * as with {@code enable_if}, clang mangles it as the first equal expression that it met was spelled.
 * It meets those of a precompiled header only on demand, so the first may be another.
 */
final class MangledNames {
  private static final Pattern EXPRESSION = Pattern.compile("sr\\d|[IEJ_]X(aa|oo|nt)*\\d|D[Tt]([a-z]{2})?cl");
  private static final Pattern OF_TOOLCHAIN = Pattern.compile("_Z(T[VIS]|GV)?Z*N?[KRO]*(S[tabsiod]|6thrust|3cub|4cuda|5nvtx3|9__gnu_cxx)");

  private MangledNames() {}

  /**
   * Whether an object or a PTX file has no such name.
   *
   * @param exceptInline whether to pass over the toolchain's own functions, of which each object has
   *     its copy; never over a kernel, which the device passes must name alike
   */
  static boolean areStable(byte[] output, boolean exceptInline) {
    String text = new String(output, ISO_8859_1);
    for (int start = text.indexOf("_Z"); start >= 0; ) {
      int end = start;
      while (end < text.length() && (text.charAt(end) == '_' || (text.charAt(end) < 128 && Character.isLetterOrDigit(text.charAt(end))))) {
        end++;
      }
      String name = text.substring(start, end);
      if (EXPRESSION.matcher(name).find() && !(exceptInline && OF_TOOLCHAIN.matcher(name).lookingAt() && !name.contains("__device_stub__"))) {
        return false;
      }
      start = text.indexOf("_Z", end);
    }
    return true;
  }
}
