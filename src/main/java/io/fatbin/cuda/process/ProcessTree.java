package io.fatbin.cuda.process;

import io.fatbin.cuda.fs.LocaleEncoding;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running program that ends when it is closed, or when the JVM is stopped. */
final class ProcessTree implements AutoCloseable {
  private final Thread hook = new Thread(this::kill);
  private final Duration grace;
  private @Nullable Process process;

  ProcessTree(Duration grace) {
    this.grace = grace;
  }

  /** The hook is there first and waits for the start, so that no moment leaves a program behind. */
  synchronized Process start(ProcessBuilder builder, Map<String, String> environment)
      throws IOException {
    for (String word : builder.command()) {
      LocaleEncoding.check("The argument", word);
    }
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      LocaleEncoding.check("The variable", variable.getKey() + "=" + variable.getValue());
      if (variable.getValue().isEmpty()) {
        builder.environment().remove(variable.getKey());
      } else {
        builder.environment().put(variable.getKey(), variable.getValue());
      }
    }
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException e) {
      throw new IOException("The build was stopped", e);
    }
    process = builder.start();
    process.getOutputStream().close();
    return process;
  }

  private synchronized void kill() {
    if (process != null && process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      if (grace.isPositive()) {
        process.toHandle().destroy();
        process.onExit().completeOnTimeout(process, grace.toMillis(), TimeUnit.MILLISECONDS).join();
      }
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Override
  public void close() throws IOException {
    kill();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      throw new IOException("The build was stopped", e);
    }
  }
}
