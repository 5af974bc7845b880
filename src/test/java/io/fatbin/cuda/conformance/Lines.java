package io.fatbin.cuda.conformance;

import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A source with one probe on each line, of which a compiler may refuse some. */
record Lines(String prologue, List<String> probes, String epilogue) {
  private static final Pattern PLACE =
      Pattern.compile(
          "k\\.cu(?:\\((\\d+)\\): error|:(\\d+):\\d+: (?:error|note: (?:in instantiation|called"
              + " by)))");

  /** Compiles a text. */
  @FunctionalInterface
  interface Compiler {
    Compilers.Result compile(String text) throws IOException;
  }

  /**
   * Compiles, without the probes that the compiler refuses.
   *
   * @param refused the indexes of those to leave out, which this adds to
   */
  String compile(Compiler compiler, Set<Integer> refused) throws IOException {
    int first = (int) prologue.lines().count() + 1;
    while (true) {
      StringBuilder text = new StringBuilder(prologue);
      for (int i = 0; i < probes.size(); i++) {
        text.append(refused.contains(i) ? "" : probes.get(i)).append('\n');
      }
      Compilers.Result result = compiler.compile(text + epilogue);
      if (!result.failed()) {
        return result.text();
      }
      int before = refused.size();
      PLACE
          .matcher(result.errors())
          .results()
          .map(place -> Integer.parseInt(place.group(place.group(1) != null ? 1 : 2)) - first)
          .filter(index -> index >= 0)
          .forEach(refused::add);
      assertTrue(result.errors(), refused.size() > before);
    }
  }
}
