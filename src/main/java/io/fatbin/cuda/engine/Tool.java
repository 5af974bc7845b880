package io.fatbin.cuda.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A program that commands run.
 *
 * @param identity changes whenever the program may behave differently
 * @param environment the variables that it gets on top of Maven's; an empty value removes one
 */
public record Tool(Path executable, String identity, Map<String, String> environment) {
  /** A program that is known by its file alone. */
  public static Tool of(Path executable) {
    return new Tool(executable, Stamp.describe(List.of(executable)), Map.of());
  }

  /** This tool with more variables. */
  public Tool with(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(environment);
    all.putAll(more);
    return new Tool(executable, identity, all);
  }
}
