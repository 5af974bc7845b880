package io.fatbin.cuda.support;

import com.google.errorprone.annotations.FormatMethod;
import org.jspecify.annotations.Nullable;

/** A failure that the user can mend. Its message names the cause and the remedy. */
public final class BuildException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BuildException(String message) {
    super(message);
  }

  /** An error whose message has a {@code %s} for each value. */
  @FormatMethod
  public BuildException(String format, @Nullable Object... values) {
    super(format.formatted(values));
  }

  @FormatMethod
  public BuildException(Throwable cause, String format, @Nullable Object... values) {
    super(format.formatted(values), cause);
  }

  public static BuildException badValue(String parameter, String text, String expected) {
    return new BuildException(parameter + " cannot be '" + text + "'. Use " + expected + ".");
  }
}
