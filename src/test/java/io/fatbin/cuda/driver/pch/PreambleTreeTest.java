package io.fatbin.cuda.driver.pch;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.driver.pch.prefix.IncludePrefix;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.Test;

/** Which preambles the sources of a module share. */
public class PreambleTreeTest {
  private static final Path A = Path.of("a");
  private static final Path B = Path.of("b");

  private static IncludePrefix includes(String... names) {
    return new IncludePrefix(
        Stream.of(names).map(name -> new IncludePrefix.Header(name, Set.of(), 0)).toList(),
        List.of(),
        "");
  }

  private static List<List<String>> headers(PreambleTree tree, Path source) {
    return tree.chain(source).stream().map(Preamble::headers).toList();
  }

  @Test
  public void sharedHeaderGoesFirstAndASourcesOwnBuildsOnIt() {
    PreambleTree tree =
        new PreambleTree(
            Map.of(A, includes("thrust/copy.h", "vector"), B, includes("vector")), false, false);
    assertEquals(List.of(List.of("vector"), List.of("thrust/copy.h")), headers(tree, A));
    assertEquals(
        List.of(Set.of(A, B), Set.of(A)), tree.chain(A).stream().map(Preamble::users).toList());
    assertEquals(tree.chain(A).subList(0, 1), tree.chain(B));
  }

  @Test
  public void orderOfIncludesDoesNotPartSources() {
    PreambleTree tree =
        new PreambleTree(
            Map.of(A, includes("map", "set"), B, includes("set", "map")), false, false);
    assertEquals(List.of(List.of("map", "set")), headers(tree, A));
    assertEquals(tree.chain(A), tree.chain(B));
  }

  @Test
  public void cheapHeadersGetNoPreambleButWhatClangForcesOnCudaDoes() {
    Map<Path, IncludePrefix> cheap = Map.of(A, includes("stdio.h"), B, includes("stdio.h"));
    assertEquals(List.of(), headers(new PreambleTree(cheap, false, false), A));
    PreambleTree cuda =
        new PreambleTree(Map.of(A, includes("cuda_runtime.h", "vector")), true, true);
    assertEquals(List.of(List.of(), List.of("vector")), headers(cuda, A));
  }
}
