package io.fatbin.cuda.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.support.Interrupts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Stops programs that outlive a killed build, and would write into the next build's files. */
public final class OrphanProcesses {
  private static final String VARIABLE = "CUDA_MAVEN_PLUGIN_OWNER";
  private static final long RETRY_MILLIS = 20;
  private static final int TRIES = 100;

  private OrphanProcesses() {}

  /** The environment that marks a program as working for whoever holds a folder's lock. */
  public static Map<String, String> mark(Path folder) {
    return Map.of(VARIABLE, folder.toString());
  }

  /** Stops the programs with a folder's mark. The caller holds its lock, and has started none. */
  public static void stop(Path folder) throws IOException {
    String mark = "\0" + VARIABLE + "=" + folder + "\0";
    for (int i = 0; i < TRIES; i++) {
      List<ProcessHandle> marked =
          ProcessHandle.allProcesses()
              .filter(process -> environment(process).contains(mark))
              .toList();
      if (marked.isEmpty()) {
        return;
      }
      marked.forEach(ProcessHandle::destroyForcibly);
      Interrupts.sleep(RETRY_MILLIS);
    }
  }

  private static String environment(ProcessHandle process) {
    try {
      return "\0"
          + new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ")), UTF_8);
    } catch (IOException _) {
      return "";
    }
  }
}
