package io.fatbin.cuda.driver.pch.prefix;

import io.fatbin.cuda.driver.includes.Include;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A source's include prefix: the headers that it includes before any code of its own.
 *
 * @param headers the toolchain's that come before all code, even that of other headers, in order
 * @param whole the others, which are precompiled with their code and in this order
 * @param end the file and the text at which it ends; empty if it takes the whole source
 */
public record IncludePrefix(List<Header> headers, List<Whole> whole, String end) {
  /**
   * A header with its code. It follows those that it includes.
   *
   * @param include how a preamble's text names it
   * @param firstNested the index of the first that it includes, or else its own
   * @param assumed as for a {@link Header}, but only what lies in no such header
   * @param includers the files that are still being read when it is
   */
  public record Whole(
      Include include, Path file, int firstNested, Set<String> assumed, List<Path> includers) {}

  /**
   * One header.
   *
   * @param assumed the macros that were set or tested before it; one that was found defined stands
   *     as its {@code #undef}
   * @param tests how often a setting was taken to be undefined before it. Any earlier header might
   *     define that setting, so this one must not pass them
   */
  public record Header(String name, Set<String> assumed, int tests) {}

  public boolean hasHeadersOf(IncludePrefix other) {
    return headers.equals(other.headers) && whole.equals(other.whole);
  }

  /** The names, in the given order as far as they may change places. */
  public List<String> sorted(Comparator<String> order) {
    return headers.stream()
        .sorted(Comparator.comparingInt(Header::tests).thenComparing(Header::name, order))
        .map(Header::name)
        .toList();
  }

  /** The macros that must not occur in these headers, if they are to go first. */
  public Set<String> assumedBy(List<String> names) {
    Set<String> macros = new HashSet<>();
    for (Header header : headers) {
      if (names.contains(header.name())) {
        macros.addAll(header.assumed());
      }
    }
    return macros;
  }
}
