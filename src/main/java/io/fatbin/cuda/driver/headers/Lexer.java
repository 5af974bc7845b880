package io.fatbin.cuda.driver.headers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Splits C or C++ text into its preprocessor directives, and marks where code lies between them.
 */
final class Lexer {
  /** Enough of a stretch of code to recognize a short declaration. */
  private static final int CODE_KEPT = 80;

  private final byte[] text;
  private final List<String> items = new ArrayList<>();
  private final StringBuilder item = new StringBuilder();
  private boolean directive;
  private int at;

  private Lexer(byte[] text) {
    this.text = text;
  }

  /**
   * Each directive, starting with {@code #}, on one line and without comments; and for each stretch
   * of code its first characters.
   */
  static List<String> items(byte[] text) {
    Lexer lexer = new Lexer(text);
    lexer.run();
    return lexer.items;
  }

  /** Whatever looks like an identifier, outside comments that begin a line. */
  static Set<String> words(byte[] text) {
    Lexer lexer = new Lexer(text);
    Set<String> words = new HashSet<>();
    boolean blank = true;
    while (lexer.at < text.length) {
      int start = lexer.at;
      int c = lexer.peek(0);
      if (blank && c == '/' && (lexer.peek(1) == '*' || lexer.peek(1) == '/')) {
        lexer.comment();
        continue;
      }
      while (isWordPart(lexer.peek(0))) {
        lexer.at++;
      }
      if (lexer.at > start) {
        words.add(new String(text, start, lexer.at - start, ISO_8859_1));
      } else {
        lexer.at++;
      }
      blank = c == '\n' || (blank && c <= ' ');
    }
    return words;
  }

  private static boolean isWordPart(int c) {
    return c > ' ' && c < 127 && Character.isJavaIdentifierPart(c);
  }

  private void run() {
    at = peek(0) == 0xef && peek(1) == 0xbb && peek(2) == 0xbf ? 3 : 0;
    while (at < text.length) {
      line();
    }
    flush();
  }

  /** Reads one line, with those that backslashes and comments join to it. */
  private void line() {
    boolean blank = true;
    while (at < text.length && text[at] != '\n') {
      int c = peek(0);
      if (c == '\\' && splice()) {
        continue;
      }
      if (c == '/' && (peek(1) == '*' || peek(1) == '/')) {
        comment();
      } else if (c <= ' ') {
        space();
        at++;
      } else {
        if (blank && c == '#') {
          flush();
          directive = true;
        }
        blank = false;
        token(c);
      }
    }
    at++;
    if (directive) {
      flush();
    } else {
      space();
    }
  }

  private void token(int c) {
    if (c == '"' && at > 0 && text[at - 1] == 'R' && rawString()) {
      return;
    }
    // An apostrophe after a digit separates digits.
    boolean literal = c == '"' || (c == '\'' && (at == 0 || Character.digit(text[at - 1], 16) < 0));
    keep();
    while (literal && at < text.length && text[at] != '\n') {
      int next = peek(0);
      if (next == '\\' && splice()) {
        continue;
      }
      keep();
      if (next == '\\' && at < text.length) {
        keep();
      }
      literal = next != c;
    }
  }

  private boolean rawString() {
    String head = new String(text, at, Math.min(18, text.length - at), ISO_8859_1);
    int open = head.indexOf('(');
    if (open < 0 || !head.substring(1, open).matches("[^\\s\\\\)\"]*")) {
      return false;
    }
    keep();
    skipPast(")" + head.substring(1, open) + "\"");
    return true;
  }

  private void comment() {
    space();
    at += 2;
    if (text[at - 1] == '*') {
      skipPast("*/");
      return;
    }
    while (at < text.length && text[at] != '\n') {
      if (text[at] != '\\' || !splice()) {
        at++;
      }
    }
  }

  private void skipPast(String end) {
    int matched = 0;
    while (matched < end.length() && at + matched < text.length) {
      if (text[at + matched] == end.charAt(matched)) {
        matched++;
      } else {
        at++;
        matched = 0;
      }
    }
    at += matched;
  }

  /** Skips a backslash that ends its line. */
  private boolean splice() {
    int length = 1;
    while (peek(length) == '\r' || peek(length) == ' ' || peek(length) == '\t') {
      length++;
    }
    if (peek(length) != '\n') {
      return false;
    }
    at += length + 1;
    return true;
  }

  private void keep() {
    if (directive || item.length() < CODE_KEPT) {
      item.append((char) peek(0));
    }
    at++;
  }

  private void space() {
    int length = item.length();
    if (length > 0
        && (directive ? length > 1 : length < CODE_KEPT)
        && item.charAt(length - 1) != ' ') {
      item.append(' ');
    }
  }

  private void flush() {
    if (item.length() > 0) {
      items.add(new String(item.toString().getBytes(ISO_8859_1), UTF_8).strip());
    }
    item.setLength(0);
    directive = false;
  }

  private int peek(int ahead) {
    return at + ahead < text.length ? text[at + ahead] & 0xff : -1;
  }
}
