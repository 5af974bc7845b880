package io.fatbin.cuda.driver.pch;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A source's include prefix: the toolchain headers that it includes before any code, in order.
 *
 * @param end the file and the text at which it ends; empty if it takes the whole source
 */
record IncludePrefix(List<Header> headers, String end) {
  /**
   * One header.
   *
   * @param assumed the macros that were set or tested before it; one that was found defined stands
   *     as its {@code #undef}
   * @param tests how often a setting was taken to be undefined before it. Any earlier header might
   *     define that setting, so this one must not pass them
   */
  record Header(String name, Set<String> assumed, int tests) {}

  /** The names, in the given order as far as they may change places. */
  List<String> sorted(Comparator<String> order) {
    return headers.stream()
        .sorted(Comparator.comparingInt(Header::tests).thenComparing(Header::name, order))
        .map(Header::name)
        .toList();
  }

  /** The macros that must not occur in these headers, if they are to go first. */
  Set<String> assumedBy(List<String> names) {
    Set<String> macros = new HashSet<>();
    for (Header header : headers) {
      if (names.contains(header.name())) {
        macros.addAll(header.assumed());
      }
    }
    return macros;
  }
}
