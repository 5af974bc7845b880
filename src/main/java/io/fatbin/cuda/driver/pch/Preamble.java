package io.fatbin.cuda.driver.pch;

import io.fatbin.cuda.driver.includes.Include;
import io.fatbin.cuda.driver.pch.prefix.SystemHeaders;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A preamble: one precompiled header (PCH) in a chain, where each builds on the one before.
 *
 * @param includes the headers that it adds to the one before; none for what clang includes by
 *     itself
 * @param cost roughly the milliseconds that one pass takes to parse them
 * @param users the sources that can use it
 * @param hasThrust whether it brings in Thrust or CUB
 * @param flags for making it, besides those of the pass
 */
record Preamble(
    List<Include> includes, int cost, Set<Path> users, boolean hasThrust, List<String> flags) {
  /**
   * What clang includes by itself. Its texture functions take a third of that time, and slow down
   * each pass that loads them. A source that needs them after all fails, and is compiled plainly.
   */
  static Preamble ofForcedHeaders(Set<Path> users, boolean withTextures) {
    List<String> flags =
        withTextures ? List.of() : List.of("-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__");
    return new Preamble(List.of(), PreambleCosts.FORCED_HEADERS_COST, users, false, flags);
  }

  /** One of the toolchain's headers alone. */
  static Preamble of(List<String> headers, int cost, Set<Path> users) {
    List<Include> includes = headers.stream().map(name -> new Include(name, false)).toList();
    return new Preamble(
        includes, cost, users, headers.stream().anyMatch(SystemHeaders::isThrust), List.of());
  }

  List<String> headers() {
    return includes.stream().map(Include::name).toList();
  }

  boolean isStandard() {
    return headers().stream().allMatch(SystemHeaders::isStandard);
  }

  String text() {
    StringBuilder text = new StringBuilder();
    for (Include header : includes) {
      text.append(header.quoted() ? "#include \"" : "#include <").append(header.name());
      text.append(header.quoted() ? "\"\n" : ">\n");
    }
    return text.toString();
  }

  String title() {
    return includes.isEmpty() ? "the CUDA headers" : String.join(" ", headers());
  }
}
