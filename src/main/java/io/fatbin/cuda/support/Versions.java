package io.fatbin.cuda.support;

/** Compares version numbers with what a pom asks for. */
public final class Versions {
  private Versions() {}

  /** Whether a version such as 12.9 is one of those that 12, 12.9 or an empty text stand for. */
  public static boolean matches(String version, String wanted) {
    return wanted.isEmpty() || (version + ".").startsWith(wanted + ".");
  }
}
