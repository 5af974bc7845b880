package io.fatbin.cuda.driver.includes;

import java.util.ArrayList;
import java.util.List;

/** Parses a depfile: the make rule in which a compiler lists the files it read ({@code -MD}). */
public final class Depfile {
  private static final String TARGET = "dependencies";
  private static final String RULE = "\n" + TARGET + ":";

  /** Has clang write the rule to its standard output. */
  public static final List<String> FLAGS = List.of("-MD", "-MT", TARGET, "-MF", "-");

  /** The same, for {@code clang -cc1}. */
  public static final List<String> FRONT_END_FLAGS =
      List.of("-dependency-file", "-", "-MT", TARGET, "-sys-header-deps");

  private Depfile() {}

  /** The prerequisites of all rules; a command with several passes writes one for each. */
  static List<String> parse(String text) {
    List<String> files = new ArrayList<>();
    String lines = "\n" + text;
    for (int start = lines.indexOf(RULE); start >= 0; start = lines.indexOf(RULE, start + 1)) {
      parseRule(text, start, files);
    }
    return files;
  }

  private static void parseRule(String text, int start, List<String> files) {
    StringBuilder file = new StringBuilder();
    for (int i = start + TARGET.length() + 1; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : '\n';
      char next = i + 1 < text.length() ? text.charAt(i + 1) : '\n';
      if ((c == '\\' && (next == ' ' || next == '#')) || (c == '$' && next == '$')) {
        file.append(next);
        i++;
      } else if (c == ' ' || c == '\0' || c == '\n' || (c == '\\' && next == '\n')) {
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
  }
}
