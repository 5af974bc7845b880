package io.fatbin.cuda.build.errors;

import io.fatbin.cuda.fs.LocaleEncoding;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;

/** Turns a failure to read or write a file into an error that says what happened. */
public final class IoErrors {
  /** Work that may fail. */
  @FunctionalInterface
  public interface Work {
    void run() throws IOException;
  }

  private IoErrors() {}

  public static void explain(Work work) {
    try {
      work.run();
    } catch (InvalidPathException e) {
      throw LocaleEncoding.explain(e);
    } catch (IOException | UncheckedIOException e) {
      boolean full = e.toString().contains("No space left");
      throw new BuildException(
          e, "%s%s", full ? "The disk is full: " : "A file could not be read or written: ", e);
    }
  }
}
