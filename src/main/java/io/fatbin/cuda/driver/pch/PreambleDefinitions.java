package io.fatbin.cuda.driver.pch;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Counts what a precompiled header (preamble) puts into a program that uses nothing of it:
 * functions and variables that are neither inline nor unused. Clang emits those of a precompiled
 * header by their depth in namespaces, not in the order of the source, and runs their initializers
 * in that order too.
 *
 * @param initializers how many of the definitions run code at start-up
 */
record PreambleDefinitions(int definitions, int initializers) {
  static final PreambleDefinitions NONE = new PreambleDefinitions(0, 0);

  /**
   * What HIP's compiler and device libraries add to every source. {@link PreambleOutputCheck} minds
   * its order.
   */
  private static final Pattern OF_HIP =
      Pattern.compile(
          "define weak |(define [^@]*)?@__(ockl_|oclc_|hip_cuid_|const\\.__assert_fail)");

  static PreambleDefinitions of(List<String> ir) {
    int definitions = 0;
    int initializers = 0;
    for (String line : ir.stream().filter(each -> !OF_HIP.matcher(each).lookingAt()).toList()) {
      if (line.startsWith("define ") && line.contains("@__cxx_global_")) {
        initializers++;
      } else if (isDefinition(line)) {
        definitions++;
      }
    }
    return new PreambleDefinitions(definitions, initializers);
  }

  private static boolean isDefinition(String line) {
    if (line.startsWith("define ")) {
      return !line.contains("@_GLOBAL__");
    }
    return line.startsWith("module asm")
        || (line.startsWith("@") && !line.startsWith("@llvm.") && !line.contains(" = external "));
  }

  /** Whether a preamble with these definitions, on top of another, keeps everything in order. */
  boolean keepsOrder(PreambleDefinitions below) {
    return definitions <= 1 || definitions == below.definitions;
  }
}
