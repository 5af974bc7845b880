package org.example;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.io.File;
import org.junit.Test;

public class CounterTest {
  @Test
  public void imageIsReadyForTheDriver() {
    String ptx = new String(KernelsLoader.image("count.ptx"), US_ASCII);
    assertTrue(ptx, ptx.contains(".entry count(") && ptx.endsWith("\0"));
  }

  @Test
  public void kernelCounts() {
    assumeTrue(new File("/dev/nvidiactl").exists() || new File("/dev/dxg").exists());
    assertArrayEquals(new int[] {1, 2, 3}, Counter.upTo(3));
  }
}
