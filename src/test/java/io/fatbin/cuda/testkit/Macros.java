package io.fatbin.cuda.testkit;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.driver.arch.ArchTests;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Compares the macros of one source for several archs, as {@code -E -dM} prints them. */
public final class Macros {
  private Macros() {}

  /**
   * Asserts that the plugin notices a use of any macro that differs, or expands to one that does.
   */
  public static void assertThoseByArchAreKnown(List<String> byArch) {
    Map<String, Long> counts =
        byArch.stream()
            .flatMap(String::lines)
            .filter(line -> line.startsWith("#define "))
            .collect(
                Collectors.groupingBy(
                    line -> line.substring("#define ".length()), Collectors.counting()));
    Set<String> names = new TreeSet<>();
    for (int known = -1; known < names.size(); ) {
      known = names.size();
      counts.forEach((definition, count) -> {
        List<String> words = List.of(definition.split("\\W+"));
        if (count < byArch.size() || words.stream().anyMatch(names::contains)) {
          names.add(words.getFirst());
        }
      });
    }
    assertTrue(names.toString(), names.contains("__CUDA_MINIMUM_ARCH__"));
    // The list is the same in all passes of a build, and the last are the plugin's own.
    names.removeIf(name ->
        !ArchTests.boundaries(name).isEmpty()
            || ArchTests.usesArchSpecificCode(name)
            || name.matches("__CUDA_ARCH_LIST__|__CUDA_MAVEN_.*"));
    assertEquals(Set.of(), names);
  }
}
