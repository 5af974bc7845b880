package org.example;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assume.assumeTrue;

import org.junit.Test;

public class VectorsTest {
  @Test
  public void emptyVectorLeavesTheOtherAlone() {
    float[] y = {7};
    Vectors.saxpy(3, new float[0], y);
    assertArrayEquals(new float[] {7}, y, 0);
  }

  @Test
  public void kernelAddsAMultiple() {
    assumeTrue(Vectors.gpus() > 0);
    float[] y = {10, 20};
    Vectors.saxpy(3, new float[] {1, 2}, y);
    assertArrayEquals(new float[] {13, 26}, y, 0);
  }
}
