package org.example;

public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    float length = Geometry.length(3, 4);
    System.out.println(Float.isNaN(length) ? "There is no GPU." : "The length is " + length);
  }
}
