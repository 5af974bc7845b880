package io.fatbin.cuda.process;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Runs a program with its output in a file, on this machine or another. */
@FunctionalInterface
public interface LoggedRunner {
  /** Returns the program's exit code, unless time ran out. */
  OptionalInt runLogged(
      List<String> line, Path directory, Map<String, String> environment, Path log, Duration limit)
      throws IOException;
}
