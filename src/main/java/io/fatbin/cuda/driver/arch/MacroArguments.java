package io.fatbin.cuda.driver.arch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells whether a name in a file's code could be part of a macro's argument. */
final class MacroArguments {
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\d[\\w.']*+|[\\w$\\x80-\\xff]++|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|\\S");

  /** A parenthesis after one of these opens no call. */
  private static final Pattern NO_MACRO =
      Pattern.compile("if|constexpr|while|return|[-+*/%=<>!&|^~?:,;({\\[]");

  private MacroArguments() {}

  /**
   * True if the name stands between the parentheses of what may be a call, or if that is unclear.
   *
   * @param items the file, as {@link DirectiveLexer#wholeItems} gives it
   */
  static boolean mayHold(List<String> items, String name) {
    String code =
        items.stream().filter(item -> !item.startsWith("#")).collect(Collectors.joining(" "));
    if (!code.contains(name)) {
      return false;
    }
    Deque<Boolean> calls = new ArrayDeque<>();
    String last = "";
    for (Matcher tokens = TOKEN.matcher(code); tokens.find(); last = tokens.group()) {
      String token = tokens.group();
      if (token.equals("(")) {
        calls.push(!NO_MACRO.matcher(last).matches());
      } else if ((token.equals(")") && calls.poll() == null)
          || (token.equals(name) && calls.contains(true))) {
        return true;
      }
    }
    // A raw string may hide a parenthesis from the tokens above.
    return !calls.isEmpty() || code.contains("R\"");
  }
}
