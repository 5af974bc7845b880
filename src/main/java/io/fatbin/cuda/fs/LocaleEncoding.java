package io.fatbin.cuda.fs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fatbin.cuda.support.BuildException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/**
 * Refuses file names and arguments that the locale would garble. Java writes file names and
 * arguments in the locale's encoding, and puts a question mark for what that lacks. Poms, sources
 * and keys are in UTF-8, so any other encoding serves for ASCII alone.
 */
public final class LocaleEncoding {

  private static final boolean IS_UTF_8 =
      System.getProperty("sun.jnu.encoding", "UTF-8").equalsIgnoreCase("UTF-8");

  private LocaleEncoding() {}

  /** Fails if a name or an argument would not reach a tool as it is. */
  public static void check(String what, String text) {
    if (!IS_UTF_8 && !US_ASCII.newEncoder().canEncode(text)) {
      throw refusal(what, text);
    }
  }

  /** As {@link #check}, for a name that a folder has listed. */
  static void checkListed(Path folder, String name) {
    if (!IS_UTF_8) {
      check("The file name", folder + "/" + name);
    }
    if (name.indexOf('\uFFFD') >= 0) {
      throw new BuildException(
          "The file name '" + folder + "/" + name + "' is not in UTF-8. Rename it.");
    }
  }

  /** The error for a text that Java has refused as a path. */
  public static BuildException explain(InvalidPathException cause) {
    return IS_UTF_8
        ? new BuildException(cause, "A file name is not valid: %s", cause.getMessage())
        : refusal("The file name", cause.getInput());
  }

  private static BuildException refusal(String what, String text) {
    return new BuildException(
        "%s '%s' is not ASCII, and Maven does not run in UTF-8.\n" + "Run it with LC_ALL=C.UTF-8.",
        what, text);
  }
}
