package io.fatbin.cuda.mojo.maven;

import io.fatbin.cuda.support.Reporter;
import org.apache.maven.plugin.logging.Log;

/** Writes to Maven's log. */
public record LogReporter(Log log, ReactorState reactor, String module, String round)
    implements Reporter {
  @Override
  public void info(String message) {
    log.info(message);
  }

  @Override
  public void warn(String message) {
    log.warn(message);
  }

  @Override
  public void error(String message) {
    log.error(message);
  }

  @Override
  public void infoOnce(String message) {
    if (reactor.firstTime(module + message)) {
      info(message);
    }
  }

  @Override
  public void warnOnce(String message) {
    if (reactor.firstTime(module + round + message)) {
      warn(message);
    }
  }
}
