package io.fatbin.cuda.model;

import java.util.List;

/**
 * The third-party libraries that a pom asks for.
 *
 * @param packages conda-forge's; once they are installed, as {@code name=version}
 * @param pkgConfig pkg-config's modules
 */
public record ThirdParty(List<String> packages, List<String> pkgConfig) {
  public static final ThirdParty NONE = new ThirdParty(List.of(), List.of());

  /** Whether a text names a package, perhaps with a version, and no option, channel or file. */
  public static boolean isPackage(String spec) {
    return spec.matches("[a-z0-9_][a-z0-9_.+-]*([=<>!~][\\w.*+=<>!~,|]+)?")
        && !spec.matches(".*\\.(ya?ml|txt|conda|bz2|lock|json)");
  }
}
