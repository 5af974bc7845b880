package io.fatbin.cuda.testkit;

import io.fatbin.cuda.support.Reporter;

/** Keeps what a build reports. */
public final class Heard implements Reporter {
  private final StringBuffer text = new StringBuffer();

  @Override
  public void info(String message) {
    text.append(message).append('\n');
  }

  @Override
  public void warn(String message) {
    info("WARNING " + message);
  }

  @Override
  public void error(String message) {
    info("ERROR " + message);
  }

  @Override
  public void infoOnce(String message) {
    info(message);
  }

  @Override
  public void warnOnce(String message) {
    warn(message);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
