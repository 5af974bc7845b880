package io.fatbin.cuda.support;

import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Which name a slip is taken to mean. */
public class SpellingTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private static String meant(String typed) {
    return Spelling.closest(
            typed, List.of("debug", "fastMath", "libraries", "optimization", "cache", "caches"))
        .orElse("");
  }

  @Test
  public void caseSeparatorsAndThePluralDoNotMatter() {
    assertEquals("fastMath", meant("FAST_MA-TH"));
    assertEquals("libraries", meant("library"));
  }

  @Test
  public void shortNameMayHaveOneSlipAndALongOneTwo() {
    assertEquals("debug", meant("deubg"));
    assertEquals("", meant("dabog"));
    assertEquals("optimization", meant("optimisaton"));
    assertEquals("", meant("optmisaton"));
  }

  @Test
  public void nearestNameWins() {
    assertEquals("caches", meant("Caches"));
  }

  @Test
  public void pathIsMendedPartByPartAndOnlyIfItIsWrong() throws IOException {
    temporary.newFolder("src/main/cuda");
    Path root = temporary.getRoot().toPath();
    Path right = Path.of("src/main/cuda");
    assertEquals(Optional.of(right), Spelling.closest(Path.of("src/mian/CUDA"), root));
    assertEquals(Optional.empty(), Spelling.closest(right, root));
    assertEquals(Optional.empty(), Spelling.closest(Path.of("src/test/cuda"), root));
  }
}
