package io.fatbin.cuda.driver.includes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.BitSet;

/**
 * Source text after the first two translation phases of C: each line ends in a line feed, and those
 * that backslashes join are one.
 *
 * @param splices where lines were joined
 * @param doubts where the result depends on the compiler or its flags, as with a trigraph
 */
record LogicalLines(String text, BitSet splices, BitSet doubts) {
  static LogicalLines of(byte[] bytes) {
    byte[] text = new byte[bytes.length];
    BitSet splices = new BitSet();
    BitSet doubts = new BitSet();
    int length = 0;
    boolean marked = at(bytes, 0) == 0xef && at(bytes, 1) == 0xbb && at(bytes, 2) == 0xbf;
    for (int i = marked ? 3 : 0; i < bytes.length; i++) {
      int plain = endOfPlainText(bytes, i);
      System.arraycopy(bytes, i, text, length, plain - i);
      length += plain - i;
      i = plain;
      if (i == bytes.length) {
        break;
      }
      int c = bytes[i] & 0xff;
      int end = c == '\\' ? afterBlanks(bytes, i + 1) : i;
      if (at(bytes, end) == '\n' || at(bytes, end) == '\r') {
        i = at(bytes, end) == '\r' && at(bytes, end + 1) == '\n' ? end + 1 : end;
        if (c == '\\') {
          splices.set(length);
          // Clang takes a line feed and a carriage return for one line end here.
          doubts.set(
              length, doubts.get(length) || (bytes[end] == '\n' && at(bytes, end + 1) == '\r'));
        } else {
          text[length++] = '\n';
        }
      } else {
        if (c < ' ' ? !isBlank(c) : c == '?' && isTrigraph(bytes, i)) {
          doubts.set(length);
        }
        text[length++] = (byte) c;
      }
    }
    return new LogicalLines(new String(text, 0, length, ISO_8859_1), splices, doubts);
  }

  /** Where the next byte is that these phases may change or doubt. */
  private static int endOfPlainText(byte[] bytes, int start) {
    for (int i = start; i < bytes.length; i++) {
      int c = bytes[i] & 0xff;
      if (c < ' ' ? c != '\n' : c == '\\' || c == '?') {
        return i;
      }
    }
    return bytes.length;
  }

  /** Only these can change what is a directive, a literal or a comment. */
  private static boolean isTrigraph(byte[] bytes, int i) {
    return at(bytes, i + 1) == '?' && "/='".indexOf(at(bytes, i + 2)) >= 0;
  }

  private static int afterBlanks(byte[] bytes, int start) {
    int end = start;
    while (isBlank(at(bytes, end))) {
      end++;
    }
    return end;
  }

  private static boolean isBlank(int c) {
    return c == ' ' || c == '\t' || c == '\f' || c == 0x0b;
  }

  private static int at(byte[] bytes, int i) {
    return i < bytes.length ? bytes[i] & 0xff : -1;
  }
}
