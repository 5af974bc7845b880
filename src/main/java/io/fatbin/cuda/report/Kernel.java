package io.fatbin.cuda.report;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one kernel needs on one arch. Sizes are in bytes. */
record Kernel(
    String name, int registers, long shared, long stack, long spillStores, long spillLoads) {
  private static final Pattern ENTRY =
      Pattern.compile("(?s)Compiling entry function '([^']+)'.*?Used (\\d+) registers[^\\n]*");

  /** Reads what {@code ptxas -v} prints. */
  static List<Kernel> parse(String log) {
    return ENTRY
        .matcher(log)
        .results()
        .map(
            entry ->
                new Kernel(
                    entry.group(1),
                    Integer.parseInt(entry.group(2)),
                    bytes(entry.group(), "smem"),
                    Math.max(
                        bytes(entry.group(), "stack frame"),
                        bytes(entry.group(), "cumulative stack size")),
                    bytes(entry.group(), "spill stores"),
                    bytes(entry.group(), "spill loads")))
        .toList();
  }

  private static long bytes(String text, String what) {
    Matcher figure = Pattern.compile("(\\d+) bytes " + what).matcher(text);
    return figure.find() ? Long.parseLong(figure.group(1)) : 0;
  }
}
