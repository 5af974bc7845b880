package io.fatbin.cuda.driver.includes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits C or C++ text into preprocessor directives, and marks where code lies between them. */
public final class DirectiveLexer {
  /** The item before text that a compiler may split in another way. */
  public static final String DOUBT = "#?";

  /** Enough of a stretch of code to recognize a short declaration. */
  private static final int CODE_KEPT = 80;

  private static final Set<String> RAW_PREFIXES = Set.of("R", "u8R", "uR", "UR", "LR");
  private static final Pattern RAW_OPENING = Pattern.compile("\"([!-~&&[^\\\\()\"$@`]]{0,16})\\(");
  private static final Pattern BEFORE_HEADER =
      Pattern.compile("#(include|include_next|import|embed) ?");
  private static final Pattern ODD_IN_HEADER = Pattern.compile("/[/*]|['\"\\\\]");

  private final LogicalLines lines;
  private final String text;
  private final int codeKept;
  private final List<String> items = new ArrayList<>();
  private final StringBuilder item = new StringBuilder();
  private boolean directive;
  private int nextDoubt;
  private int at;

  private DirectiveLexer(LogicalLines lines, int codeKept) {
    this.codeKept = codeKept;
    this.lines = lines;
    this.text = lines.text();
    this.nextDoubt = lines.doubts().nextSetBit(0);
  }

  /**
   * Each directive, starting with {@code #}, on one line and without comments; and for each stretch
   * of code its first characters.
   */
  static List<String> items(LogicalLines lines) {
    return items(new DirectiveLexer(lines, CODE_KEPT));
  }

  /** As {@link #items}, with all of each stretch of code. */
  public static List<String> wholeItems(byte[] file) {
    return items(new DirectiveLexer(LogicalLines.of(file), Integer.MAX_VALUE));
  }

  private static List<String> items(DirectiveLexer lexer) {
    while (lexer.at < lexer.text.length()) {
      lexer.line();
    }
    lexer.flush();
    return lexer.items;
  }

  /** All that looks like an identifier, outside comments that begin a line; and each #undef. */
  static Set<String> words(LogicalLines lines) {
    DirectiveLexer lexer = new DirectiveLexer(lines, 0);
    Set<String> words = new HashSet<>();
    boolean blank = true;
    String last = "";
    while (lexer.at < lexer.text.length()) {
      int start = lexer.at;
      int c = lexer.peek(0);
      if (blank && lexer.comment()) {
        continue;
      }
      lexer.at = lexer.endOfWord();
      if (lexer.at > start) {
        String word = lexer.text.substring(start, lexer.at);
        words.add(word);
        if (last.equals("undef")) {
          words.add("#undef " + word);
        }
        last = word;
      } else {
        lexer.at++;
      }
      blank = c == '\n' || (blank && c <= ' ');
    }
    return words;
  }

  private static boolean isWordPart(int c) {
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || isDigit(c)
        || c == '_'
        || c == '$'
        || c > 127;
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  /** Reads one line, with those that comments and raw strings join to it. */
  private void line() {
    boolean blank = true;
    while (at < text.length() && peek(0) != '\n') {
      int c = peek(0);
      if (c <= ' ') {
        space();
        at++;
      } else if (!comment()) {
        if (blank && c == '#') {
          flush();
          directive = true;
        }
        doubtIf(blank && c == '%' && peek(1) == ':');
        blank = false;
        token(c);
      }
    }
    if (nextDoubt >= 0 && nextDoubt <= at) {
      doubtIf(true);
      nextDoubt = lines.doubts().nextSetBit(at + 1);
    }
    at++;
    if (directive) {
      flush();
    } else {
      space();
    }
  }

  private void token(int c) {
    if (isDigit(c)) {
      number();
    } else if (isWordPart(c)) {
      int start = at;
      keepTo(endOfWord());
      if (peek(0) == '"' && RAW_PREFIXES.contains(text.substring(start, at))) {
        rawString();
      }
    } else if (c == '"' || c == '\'') {
      literal(c);
    } else if (c == '<' && directive && BEFORE_HEADER.matcher(item).matches()) {
      headerName();
    } else {
      keepTo(at + 1);
    }
  }

  private int endOfWord() {
    int end = at;
    while (end < text.length() && isWordPart(text.charAt(end))) {
      end++;
    }
    return end;
  }

  /** An apostrophe in a number separates digits. */
  private void number() {
    int length = 1;
    for (int c = peek(1);
        isWordPart(c)
            || c == '.'
            || (c == '\'' && isWordPart(peek(length + 1)))
            || ((c == '+' || c == '-') && "eEpP".indexOf(peek(length - 1)) >= 0);
        c = peek(length)) {
      length++;
    }
    keepTo(at + length);
  }

  /** One that is not closed ends with its line. */
  private void literal(int quote) {
    int length = 1;
    while (peek(length) >= 0 && peek(length) != '\n' && peek(length) != quote) {
      length += peek(length) == '\\' && peek(length + 1) > '\n' ? 2 : 1;
    }
    keepTo(at + length + (peek(length) == quote ? 1 : 0));
  }

  /** In a branch that is skipped, a compiler reads it as ordinary tokens. */
  private void headerName() {
    int end = text.indexOf('>', at);
    boolean closed = end >= 0 && end < endOfLine();
    doubtIf(closed && ODD_IN_HEADER.matcher(text).region(at, end).find());
    keepTo(closed ? end + 1 : at + 1);
  }

  /** A compiler undoes the splices in it, and may end it with a directive's line. */
  private void rawString() {
    Matcher opening = RAW_OPENING.matcher(text).region(at, text.length());
    if (!opening.lookingAt()) {
      doubtIf(true);
      return;
    }
    String closing = ")" + opening.group(1) + "\"";
    int start = at;
    int lineEnd = endOfLine();
    keepTo(at + 1);
    skipPast(closing);
    int splice = lines.splices().nextSetBit(start + 1);
    doubtIf((splice >= 0 && splice < at) || (directive && at > lineEnd));
  }

  /** Skips a comment, if one starts here. */
  private boolean comment() {
    if (peek(0) != '/' || (peek(1) != '*' && peek(1) != '/')) {
      return false;
    }
    space();
    at += 2;
    if (peek(-1) == '*') {
      skipPast("*/");
    } else {
      at = endOfLine();
    }
    return true;
  }

  private void skipPast(String end) {
    int found = text.indexOf(end, at);
    at = found < 0 ? text.length() : found + end.length();
  }

  private int endOfLine() {
    int end = text.indexOf('\n', at);
    return end < 0 ? text.length() : end;
  }

  private void doubtIf(boolean doubtful) {
    if (doubtful) {
      items.add(DOUBT);
    }
  }

  private void keepTo(int end) {
    if (directive || item.length() < codeKept) {
      item.append(text, at, end);
    }
    at = end;
  }

  private void space() {
    int length = item.length();
    if (length > 0
        && (directive ? length > 1 : length < codeKept)
        && item.charAt(length - 1) != ' ') {
      item.append(' ');
    }
  }

  private void flush() {
    if (item.length() > 0) {
      items.add(new String(item.toString().getBytes(ISO_8859_1), UTF_8).trim());
    }
    item.setLength(0);
    directive = false;
  }

  private int peek(int ahead) {
    return at + ahead < text.length() ? text.charAt(at + ahead) : -1;
  }
}
