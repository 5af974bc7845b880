package io.fatbin.cuda.driver.pch;

import io.fatbin.cuda.driver.pch.prefix.SystemHeaders;
import java.util.HashSet;
import java.util.Set;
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

  /** How many bytes of a project's header clang parses in a millisecond. */
  private static final int SPEED = 3000;

  /** Adds up the costs of headers that are parsed one after another. */
  static final class Sum {
    private final Set<String> seen = new HashSet<>();
    private final Set<Integer> kinds = new HashSet<>();
    private int millis;

    /** Standard headers include much of one another, and so do Thrust's: the first costs most. */
    void addHeader(String name) {
      if (seen.add(name)) {
        int cost = cost(name);
        millis += cost / (kinds.add(cost) ? 1 : 5);
      }
    }

    void addText(int bytes) {
      millis += bytes / SPEED;
    }

    boolean hasThrust() {
      return seen.stream().anyMatch(SystemHeaders::isThrust);
    }

    /** What has been added since the last call. */
    int take() {
      int taken = millis;
      millis = 0;
      return taken;
    }
  }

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

  /** The same for a preamble that is checked by two more runs of clang, one of them without it. */
  static boolean paysWithChecks(int cost, long uses) {
    return (uses - MAKING - 1) * cost > 2 * OVERHEAD;
  }
}
