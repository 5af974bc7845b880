package io.fatbin.cuda.process;

import io.fatbin.cuda.support.Interrupts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Runs programs as child processes on this machine. */
public final class LocalProcesses implements ProcessRunner {
  private static final int MAX_OUT = 16 << 20;
  private static final int MAX_ERR = 1 << 20;

  private final Duration grace;

  public LocalProcesses() {
    this(Duration.ZERO);
  }

  /** For programs that must be asked to stop, and given so long, before they are killed. */
  public LocalProcesses(Duration grace) {
    this.grace = grace;
  }

  @Override
  public Exit run(List<String> line, Path directory, Map<String, String> environment)
      throws IOException {
    return run(new ProcessBuilder(line).directory(directory.toFile()), environment);
  }

  @Override
  public Exit runIsolated(List<String> line, Path directory, Map<String, String> environment)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(line).directory(directory.toFile());
    builder.environment().keySet().removeIf(name -> !Tool.PLACES.contains(name));
    return run(builder, environment);
  }

  private Exit run(ProcessBuilder builder, Map<String, String> environment) throws IOException {
    // The plugin reads what the tools print, so it must not be translated.
    builder.environment().put("LC_ALL", "C");
    try (ProcessTree child = new ProcessTree(grace)) {
      Process process = child.start(builder, environment);
      FutureTask<String> err =
          new FutureTask<>(() -> OutputExcerpt.of(process.getErrorStream(), MAX_ERR));
      new Thread(err, "cuda-stderr").start();
      String out = OutputExcerpt.of(process.getInputStream(), MAX_OUT);
      return new Exit(process.waitFor(), out, err.get());
    } catch (InterruptedException e) {
      throw Interrupts.asIoException(e);
    } catch (ExecutionException e) {
      throw new IOException(builder.command().getFirst() + " was stopped", e);
    }
  }

  /** Runs a program with its output in a file. Returns its exit code, unless time ran out. */
  public static OptionalInt runLogged(
      List<String> line, Path directory, Map<String, String> environment, Path log, Duration limit)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(line).directory(directory.toFile());
    builder.redirectErrorStream(true).redirectOutput(log.toFile());
    try (ProcessTree child = new ProcessTree(Duration.ZERO)) {
      Process process = child.start(builder, environment);
      return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)
          ? OptionalInt.of(process.exitValue())
          : OptionalInt.empty();
    } catch (InterruptedException e) {
      throw Interrupts.asIoException(e);
    }
  }
}
