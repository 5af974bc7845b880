package io.fatbin.cuda.binary;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Maps clang's names for launch stubs, the host functions that launch kernels, to nvcc's. Nvcc
 * gives a stub the kernel's own symbol; clang puts a prefix before the kernel's name.
 */
public final class LaunchStubs {
  public static final String PREFIX = "__device_stub__";
  private static final Pattern MANGLED = Pattern.compile("(\\d+)" + PREFIX);

  private LaunchStubs() {}

  /**
   * The symbols that nvcc may have for one of clang's stubs; none for another symbol. There are
   * several where a namespace's name ends in a digit.
   */
  public static List<String> kernelsOf(String symbol) {
    if (symbol.startsWith(PREFIX)) {
      return List.of(symbol.substring(PREFIX.length()));
    }
    List<String> names = new ArrayList<>();
    Matcher name = MANGLED.matcher(symbol);
    for (int digits = 2;
        symbol.contains(PREFIX) && name.find(0) && digits <= Math.min(3, name.group(1).length());
        digits++) {
      int start = name.end(1) - digits;
      int length = Integer.parseInt(symbol.substring(start, name.end(1))) - PREFIX.length();
      if (length > 0) {
        names.add(symbol.substring(0, start) + length + symbol.substring(name.end()));
      }
    }
    return List.copyOf(names);
  }
}
