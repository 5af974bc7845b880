package io.fatbin.cuda.testkit;

import static io.fatbin.cuda.testkit.Checks.assertContains;

import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;

/** Seeded damage to the input of a parser. */
public final class Garble {
  private static final long[] EXTREMES = {
    0, 1, -1, Integer.MAX_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE
  };

  /** Reads bytes, or refuses them with a {@link BuildException}. */
  public interface Parser {
    void parse(byte[] content) throws IOException;
  }

  private Garble() {}

  /**
   * Asserts that damaged copies are read or refused with these words, and returns how many were
   * refused.
   */
  public static int refusals(byte[] sample, int copies, Parser parser, String... words)
      throws IOException {
    parser.parse(sample);
    Random random = new Random(sample.length);
    int refused = 0;
    for (int i = 0; i < copies; i++) {
      byte[] content =
          i % 5 == 0
              ? Arrays.copyOf(sample, 8 + random.nextInt(sample.length - 8))
              : sample.clone();
      for (int faults = random.nextInt(8); faults > 0; faults--) {
        if (random.nextBoolean()) {
          content[random.nextInt(content.length)] = (byte) random.nextInt();
        } else {
          ByteBuffer.wrap(content)
              .order(ByteOrder.LITTLE_ENDIAN)
              .putLong(
                  random.nextInt(content.length / 8) * 8,
                  EXTREMES[random.nextInt(EXTREMES.length)]);
        }
      }
      try {
        parser.parse(content);
      } catch (BuildException e) {
        assertContains(e.getMessage(), words);
        refused++;
      }
    }
    return refused;
  }
}
