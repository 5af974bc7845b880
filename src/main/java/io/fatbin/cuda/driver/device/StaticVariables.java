package io.fatbin.cuda.driver.device;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Mends a fault of clang 19 to 23 under RDC. A file-local device variable gets the CUID in its name
 * once host code uses it. Device code earlier in the file keeps the old name, which the PTX then
 * declares as external and nothing defines.
 */
public final class StaticVariables {
  private static final Pattern RENAMED =
      Pattern.compile("(?m)^\\.(?:visible|weak) \\.(?:global|const) .*? (([\\w$]+)__static__\\w+)");

  private StaticVariables() {}

  /** The PTX with each old name replaced by the new one. */
  public static String mend(String ptx) {
    String mended = ptx;
    for (Matcher variable = RENAMED.matcher(ptx); variable.find(); ) {
      String old = Pattern.quote(variable.group(2));
      if (Pattern.compile("(?m)^\\.extern \\.(?:global|const) .* " + old + "[\\[;]")
          .matcher(ptx)
          .find()) {
        mended =
            mended.replaceAll(
                "(?<![\\w$])" + old + "(?![\\w$])", Matcher.quoteReplacement(variable.group(1)));
      }
    }
    return mended;
  }
}
