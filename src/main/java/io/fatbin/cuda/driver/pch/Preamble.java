package io.fatbin.cuda.driver.pch;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A preamble: one precompiled header (PCH) in a chain, where each builds on the one before.
 *
 * @param headers those that it adds to the one before; none for what clang includes by itself
 * @param cost roughly the milliseconds that one pass takes to parse them
 * @param users the sources that can use it
 */
record Preamble(List<String> headers, int cost, Set<Path> users) {

  boolean isStandard() {
    return headers.stream().allMatch(SystemHeaders::isStandard);
  }

  boolean hasThrust() {
    return headers.stream().anyMatch(SystemHeaders::isThrust);
  }

  String text() {
    StringBuilder text = new StringBuilder();
    for (String header : headers) {
      text.append("#include <").append(header).append(">\n");
    }
    return text.toString();
  }

  String title() {
    return headers.isEmpty() ? "the CUDA headers" : String.join(" ", headers);
  }
}
