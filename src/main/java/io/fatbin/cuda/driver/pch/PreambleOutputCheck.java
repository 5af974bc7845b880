package io.fatbin.cuda.driver.pch;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks in an object, PTX or IR for signs that a precompiled header (preamble) changed it. */
final class PreambleOutputCheck {
  private static final Pattern EXPRESSION =
      Pattern.compile("sr\\d|[IEJ_]X(aa|oo|nt)*\\d|D[Tt]([a-z]{2})?cl");
  private static final Pattern OF_TOOLCHAIN =
      Pattern.compile("_Z(T[VIS]|GV)?Z*N?[KRO]*(S[tabsiod]|6thrust|3cub|4cuda|5nvtx3|9__gnu_cxx)");
  private static final Pattern EXTERNAL =
      Pattern.compile(
          "\n"
              + "\\.extern \\.(?:func\\s+(?:\\([^)]*\\)\\s*)?|global (?:\\.align \\d+ )?\\.\\w+"
              + " )([\\w$]+)");
  private static final Pattern OF_DRIVER =
      Pattern.compile("vprintf|malloc|free|__assertfail|(__)?cuda\\w+");

  private static final Pattern DECLARED = Pattern.compile("\ndeclare [^@\n]*@(_Z\\w+)");

  private PreambleOutputCheck() {}

  /**
   * Why the output may not be as good as a plain compile's; else empty.
   *
   * @param pinned whether the preamble is always used, so that on the host the toolchain's inline
   *     functions may have other names
   */
  static String doubt(String output, boolean host, boolean pinned) {
    String name = unstableName(output, host && pinned);
    if (!name.isEmpty()) {
      return "the signature of "
          + name
          + " holds an expression, which a preamble could mangle differently";
    }
    if (!host && !usesNoHostCode(output)) {
      return "its device code refers to the host's library, and a preamble could hide an error"
          + " about that";
    }
    return host || keepsOrder(output)
        ? ""
        : "a preamble would move HIP's support for pure virtual functions";
  }

  /** A preamble puts these after HIP's other weak functions. Most code needs neither. */
  private static boolean keepsOrder(String code) {
    return !code.contains("amdgcn")
        || !(code.contains("__cxa_pure_virtual") || code.contains("__cxa_deleted_virtual"));
  }

  /**
   * Where a template's signature holds an expression, as with {@code enable_if}, clang mangles it
   * as the first equal expression that it met was spelled. It meets those of a precompiled header
   * only on demand, so the first may be another. Each object has its own copy of an inline
   * function, but a kernel must be named alike in all passes.
   */
  private static String unstableName(String text, boolean exceptInline) {
    int end = 0;
    for (int start = text.indexOf("_Z"); start >= 0; start = text.indexOf("_Z", end)) {
      end = start;
      while (end < text.length()
          && text.charAt(end) > ' '
          && text.charAt(end) < 127
          && Character.isJavaIdentifierPart(text.charAt(end))) {
        end++;
      }
      String name = text.substring(start, end);
      if (EXPRESSION.matcher(name).find()
          && !(exceptInline
              && OF_TOOLCHAIN.matcher(name).lookingAt()
              && !name.contains("__device_stub__"))) {
        return name;
      }
    }
    return "";
  }

  /**
   * A precompiled function that is fit for the device in some uses only loses the error that it
   * would give in the others. What remains of that is a reference to the host's library, or one of
   * its types.
   */
  private static boolean usesNoHostCode(String code) {
    for (Matcher external = EXTERNAL.matcher(code); external.find(); ) {
      String name = external.group(1);
      if (name.startsWith("_Z")
          ? OF_TOOLCHAIN.matcher(name).lookingAt()
          : !OF_DRIVER.matcher(name).matches()) {
        return false;
      }
    }
    return !code.contains("x86_fp80")
        && !code.contains("fp128")
        && DECLARED
            .matcher(code)
            .results()
            .noneMatch(found -> OF_TOOLCHAIN.matcher(found.group(1)).lookingAt());
  }
}
