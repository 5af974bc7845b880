package io.fatbin.cuda.testkit;

import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The manual's recipes, so that tests run the very text that users copy. */
public final class Manual {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```\\w+\n(.*?)^```");

  private Manual() {}

  /** The one code block of a page in docs that holds a text. */
  public static String block(String page, String text) throws IOException {
    List<String> found =
        BLOCK
            .matcher(Files.readString(Path.of("docs", page)))
            .results()
            .map(block -> block.group(1))
            .filter(block -> block.contains(text))
            .toList();
    assertEquals("blocks of " + page + " with " + text, 1, found.size());
    return found.get(0);
  }
}
