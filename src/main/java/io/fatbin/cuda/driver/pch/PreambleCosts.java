package io.fatbin.cuda.driver.pch;

import java.util.regex.Pattern;

/** Estimates, in milliseconds, when a precompiled header saves more time than it costs. */
final class PreambleCosts {
  /** What clang parses before a CUDA source's first line. */
  static final int FORCED_HEADERS_COST = 300;

  /** The milliseconds that making and loading one more preamble cost, whatever it holds. */
  private static final int OVERHEAD = 120;

  /** Precompiling a header takes about this many times as long as parsing it. */
  private static final double MAKING = 1.4;

  private static final Pattern LIGHT_CXX =
      Pattern.compile(
          "c(assert|ctype|errno|float|inttypes|limits|math|std\\w+|string|time)|exception|limits|new|type_traits|utility|initializer_list");

  private static final Pattern LARGE_C =
      Pattern.compile("(mma|cuda_(fp|bf)\\d+|cublas\\w*|curand_kernel|cusparse)\\.h");

  private PreambleCosts() {}

  /** Roughly how many milliseconds one pass takes to parse the header. */
  static int cost(String name) {
    if (SystemHeaders.isThrust(name)) {
      return 1500;
    }
    if (name.startsWith("cuda/")
        || name.startsWith("hip/")
        || name.startsWith("cooperative_groups")) {
      return 400;
    }
    if (LARGE_C.matcher(name).matches()) {
      return 80;
    }
    return name.endsWith(".h") || LIGHT_CXX.matcher(name).matches() ? 1 : 250;
  }

  /** Whether making a preamble is quicker than parsing its headers this many times. */
  static boolean pays(Preamble preamble, long uses) {
    return (uses - MAKING) * preamble.cost() > OVERHEAD;
  }
}
