package io.fatbin.cuda.report;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The registers and memory that one kernel uses on one GPU arch. Sizes are in bytes. */
record Kernel(
    String name, int registers, long shared, long stack, long spillStores, long spillLoads) {
  private static final Pattern ENTRY =
      Pattern.compile("(?s)Compiling entry function '([^']+)'.*?Used (\\d+) registers[^\\n]*");

  /** Reads what {@code ptxas -v} prints. */
  static List<Kernel> parse(String log) {
    return ENTRY.matcher(log).results().map(Kernel::of).toList();
  }

  private static Kernel of(MatchResult entry) {
    String text = entry.group();
    int registers = Integer.parseInt(entry.group(2));
    long stack = Math.max(bytes(text, "stack frame"), bytes(text, "cumulative stack size"));
    long stores = bytes(text, "spill stores");
    long loads = bytes(text, "spill loads");
    return new Kernel(entry.group(1), registers, bytes(text, "smem"), stack, stores, loads);
  }

  private static long bytes(String text, String what) {
    Matcher figure = Pattern.compile("(\\d+) bytes " + what).matcher(text);
    return figure.find() ? Long.parseLong(figure.group(1)) : 0;
  }
}
