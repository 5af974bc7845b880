package io.fatbin.cuda.support;

import java.io.IOException;

/** Turns a thread's interruption into an {@link IOException}. */
public final class Interrupts {
  private Interrupts() {}

  public static void sleep(long millis) throws IOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw asIoException(e);
    }
  }

  public static IOException asIoException(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new IOException("The build was interrupted", cause);
  }
}
