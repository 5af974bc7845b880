package io.fatbin.cuda.process;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.Test;

/** A flood of warnings hides no error. */
public class OutputExcerptTest {
  private static final int LIMIT = 10_000;
  private static final String WARNING =
      "k.cu:1:2: warning: not an error: unused\n    1 | error: int x;\n";

  private static String excerpt(String text) throws IOException {
    return OutputExcerpt.of(new ByteArrayInputStream(text.getBytes(UTF_8)), LIMIT);
  }

  @Test
  public void errorIsKeptWithItsStackAndNotesWhereverItStands() throws IOException {
    for (String error :
        List.of(
            "In file included from k.cu:1:\n"
                + "k.h:3:4: error: größe\n"
                + "    3 | y;\n"
                + "k.h:1:1: note: here\n",
            "k.cu(3): error #20-D: undefined\n",
            "ptxas k.ptx, line 3; fatal   : Parsing\n",
            "k.cu:(.text+0x1): undefined reference to `f'\n")) {
      int atLimit = LIMIT / WARNING.length();
      for (int before : List.of(0, atLimit - 1, atLimit, atLimit + 1, 2000)) {
        String shown = excerpt(WARNING.repeat(before) + error + WARNING.repeat(2000) + "the end");
        assertContains(shown, error, "more bytes are not shown", "the end");
        assertTrue(shown.length() < 2 * LIMIT);
      }
    }
  }

  @Test
  public void floodOfErrorsIsBoundedAndLittleIsKeptWhole() throws IOException {
    assertTrue(excerpt("k.cu:1:2: error: again\n".repeat(9000)).length() < 3 * LIMIT);
    assertEquals(WARNING, excerpt(WARNING));
    assertFalse(OutputExcerpt.isCut(WARNING));
  }
}
