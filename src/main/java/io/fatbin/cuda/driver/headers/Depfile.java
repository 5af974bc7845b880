package io.fatbin.cuda.driver.headers;

import java.util.ArrayList;
import java.util.List;

/** Reads the make rule that clang writes for {@code -MD}. */
public final class Depfile {
  private static final String TARGET = "dependencies";

  /** Has clang write the rule to its standard output. */
  public static final List<String> FLAGS = List.of("-MD", "-MT", TARGET, "-MF", "-");

  private Depfile() {}

  /** The prerequisites; empty if the text has no rule. */
  static List<String> parse(String text) {
    List<String> files = new ArrayList<>();
    int start = ("\n" + text).lastIndexOf("\n" + TARGET + ":");
    StringBuilder file = new StringBuilder();
    for (int i = start + TARGET.length() + 1; start >= 0 && i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : '\n';
      char next = i + 1 < text.length() ? text.charAt(i + 1) : '\n';
      if ((c == '\\' && (next == ' ' || next == '#')) || (c == '$' && next == '$')) {
        file.append(next);
        i++;
      } else if (c == ' ' || c == '\n' || (c == '\\' && next == '\n')) {
        if (file.length() > 0) {
          files.add(file.toString());
          file.setLength(0);
        }
        if (c == '\n') {
          break;
        }
        i += c == '\\' ? 1 : 0;
      } else {
        file.append(c);
      }
    }
    return files;
  }
}
