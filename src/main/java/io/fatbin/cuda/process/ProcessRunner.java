package io.fatbin.cuda.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Starts programs. The tests put a fake one in its place. */
@FunctionalInterface
public interface ProcessRunner {
  /**
   * Runs a program to its end.
   *
   * @param environment added to this process's; an empty value removes a variable
   */
  Exit run(List<String> line, Path directory, Map<String, String> environment) throws IOException;

  /** As {@link #run}, for a result that is kept: the program inherits only {@link Tool#PLACES}. */
  default Exit runIsolated(List<String> line, Path directory, Map<String, String> environment)
      throws IOException {
    return run(line, directory, environment);
  }

  /** How a program ended, and what it printed. */
  record Exit(int code, String out, String err) {
    public boolean succeeded() {
      return code == 0;
    }

    public String text() {
      return out + err;
    }
  }
}
