package org.example;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assume.assumeTrue;

import org.junit.Test;

public class SquaresTest {
  @Test
  public void nothingGivesNothing() throws Throwable {
    assertArrayEquals(new float[0], Squares.of(), 0);
  }

  @Test
  public void kernelSquares() throws Throwable {
    assumeTrue(Squares.gpus() > 0);
    assertArrayEquals(new float[] {4, 9}, Squares.of(2, -3), 0);
  }
}
