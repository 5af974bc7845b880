package io.fatbin.cuda.support;

/** A failure that the user can mend. Its message names the cause and the remedy. */
public final class BuildException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BuildException(String message) {
    super(message);
  }

  public BuildException(String message, Throwable cause) {
    super(message, cause);
  }

  public static BuildException badValue(String parameter, String text, String expected) {
    return new BuildException(parameter + " cannot be '" + text + "'. Use " + expected + ".");
  }
}
