package io.fatbin.cuda.testkit;

import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.support.BuildException;
import org.junit.function.ThrowingRunnable;

/** Assertions on texts and errors. */
public final class Checks {
  private Checks() {}

  public static void assertContains(String text, String... parts) {
    for (String part : parts) {
      assertTrue("'" + part + "' is missing from:\n" + text, text.contains(part));
    }
  }

  public static void assertLacks(String text, String... parts) {
    for (String part : parts) {
      assertFalse("'" + part + "' is in:\n" + text, text.contains(part));
    }
  }

  /** Asserts an error for the user, with these parts in its message. */
  public static void assertRefused(ThrowingRunnable action, String... parts) {
    assertContains(assertThrows(BuildException.class, action).getMessage(), parts);
  }
}
