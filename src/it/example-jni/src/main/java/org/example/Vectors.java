package org.example;

/** Vector arithmetic on the GPU. */
public final class Vectors {
  static {
    VectorsLoader.load();
  }

  private Vectors() {}

  public static native int gpus();

  /** Adds a times x to y. */
  public static native void saxpy(float a, float[] x, float[] y);
}
