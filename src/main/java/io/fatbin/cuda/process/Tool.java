package io.fatbin.cuda.process;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.fs.Fingerprint;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A program that commands run.
 *
 * @param identity changes whenever the program may behave differently
 * @param environment the variables that it gets besides {@link #PLACES}, which are part of each
 *     key; an empty value removes one
 */
public record Tool(Path executable, String identity, Map<String, String> environment) {
  /**
   * The only variables that tools inherit. They differ between machines that share results, so they
   * are in the keys of {@link ToolProbes}, and a job's key holds what those have found there.
   */
  static final List<String> PLACES = List.of("PATH", "HOME", "TMPDIR");

  /** Without it, a program that was installed by hand may not start. */
  private static final String LIBRARIES = "LD_LIBRARY_PATH";

  /** A program that is known by its file, and by where its libraries come from. */
  public static Tool of(Path executable) {
    String libraries = System.getenv(LIBRARIES);
    return new Tool(
        executable,
        Fingerprint.ofInstalled(List.of(executable)),
        libraries == null || libraries.isEmpty() ? Map.of() : Map.of(LIBRARIES, libraries));
  }

  /** This tool with more variables. */
  public Tool with(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(environment);
    all.putAll(more);
    return new Tool(executable, identity, all);
  }
}
