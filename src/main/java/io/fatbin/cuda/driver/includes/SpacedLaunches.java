package io.fatbin.cuda.driver.includes;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Closes up the brackets of launches that are written {@code k << <1, 1>> > ()}, as Visual Studio's
 * formatter leaves them. Nvcc accepts the blanks, and clang does not.
 */
public final class SpacedLaunches {
  /** What may hold brackets that are no launch's, and then the brackets. */
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "//(?:\\\\\r?\n|[^\r\n])*+",
              "/\\*(?s:.*?)\\*/",
              "(?:u8|[uUL])?R\"([^(\\s]{0,16})\\((?s:.*?)\\)\\1\"",
              "operator\\s*(?:<<|>>)",
              "\\d(?:'?\\w)*+|\\w++",
              "([\"'])(?:\\\\\r?\n|\\\\.|(?!\\2)[^\r\n])*+\\2",
              "(?<bracket><<[ \t]*<|>>[ \t]*>)"));

  private SpacedLaunches() {}

  /** False if {@link #closedUp} has nothing to do for Visual Studio's spelling. */
  static boolean mayOccurIn(String text) {
    return text.contains("<< <") || (text.contains(">> >") && text.contains("<<<"));
  }

  /** The text with those blanks moved behind the brackets, so that lines and columns stay. */
  public static String closedUp(String text) {
    StringBuilder result = new StringBuilder(text);
    boolean inLaunch = false;
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      String bracket = token.group("bracket");
      if (bracket != null && (inLaunch || bracket.startsWith("<"))) {
        inLaunch = bracket.startsWith("<");
        String blanks = bracket.substring(2, bracket.length() - 1);
        result.replace(token.start(), token.end(), (inLaunch ? "<<<" : ">>>") + blanks);
      }
    }
    return result.toString();
  }
}
