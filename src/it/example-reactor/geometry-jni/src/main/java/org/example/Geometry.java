package org.example;

public final class Geometry {
  static {
    GeometryJniLoader.load();
  }

  private Geometry() {}

  /** A vector's length, computed on the GPU; NaN if there is none. */
  public static native float length(float x, float y);
}
