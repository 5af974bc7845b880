package io.fatbin.cuda.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Captures a program's output, up to a size limit. Of a flood it keeps the beginning, each error
 * with the lines that explain it, and the end.
 */
public final class OutputExcerpt {
  private static final String CUT = " more bytes are not shown)\n";
  private static final int LONGEST_LINE = 4096;
  private static final int LINES_OF_AN_ERROR = 40;
  private static final int LAST_LINES = 20;

  /** How compilers, assemblers and linkers start a message. Quoted source lines are indented. */
  private static final Pattern MESSAGE =
      Pattern.compile(
          "\\b(?:(warning|remark)|error|fatal)(?: #\\S+)? *:|undefined reference|multiple"
              + " definition",
          Pattern.CASE_INSENSITIVE);

  private final StringBuilder kept = new StringBuilder();
  private final Deque<String> recent = new ArrayDeque<>();
  private final int limit;
  private long dropped;
  private int linesLeft = LINES_OF_AN_ERROR;

  private OutputExcerpt(int limit) {
    this.limit = limit;
  }

  /** Reads a stream to its end, and keeps about twice the limit at most. */
  static String of(InputStream stream, int limit) throws IOException {
    try (stream) {
      byte[] head = stream.readNBytes(limit);
      if (head.length < limit) {
        return new String(head, UTF_8);
      }
      // The line that the limit divides may be an error's.
      int end = Math.max(0, limit - LONGEST_LINE);
      for (int i = end; i < limit; i++) {
        end = head[i] == '\n' ? i + 1 : end;
      }
      InputStream rest =
          new SequenceInputStream(new ByteArrayInputStream(head, end, limit - end), stream);
      return new String(head, 0, end, UTF_8) + new OutputExcerpt(limit).sift(rest);
    }
  }

  public static boolean isCut(String text) {
    return text.contains(CUT);
  }

  /** Whether a text is all that was printed, and that was valid UTF-8. */
  public static boolean isExact(String text) {
    return !isCut(text) && text.indexOf(0xfffd) < 0;
  }

  private String sift(InputStream stream) throws IOException {
    byte[] chunk = new byte[1 << 16];
    byte[] line = new byte[LONGEST_LINE];
    long length = 0;
    for (int count = stream.read(chunk); count >= 0; count = stream.read(chunk)) {
      for (int i = 0; i < count; i++) {
        if (chunk[i] == '\n') {
          add(line, length);
          length = 0;
        } else if (length++ < LONGEST_LINE) {
          line[(int) length - 1] = chunk[i];
        }
      }
    }
    if (length > 0) {
      add(line, length);
    }
    keepRecent();
    return kept.toString();
  }

  private void add(byte[] bytes, long length) {
    int shown = (int) Math.min(length, LONGEST_LINE);
    String text = new String(bytes, 0, shown, UTF_8);
    dropped += length - shown;
    Matcher message = MESSAGE.matcher(text);
    if (!text.startsWith(" ") && message.find()) {
      linesLeft = message.group(1) == null && kept.length() < limit ? LINES_OF_AN_ERROR : 0;
    }
    recent.add(text);
    if (linesLeft > 0) {
      linesLeft--;
      keepRecent();
    } else if (recent.size() > LAST_LINES) {
      dropped += recent.remove().getBytes(UTF_8).length + 1L;
    }
  }

  /** The lines before an error hold its include stack. */
  private void keepRecent() {
    if (dropped > 0) {
      kept.append('(').append(dropped).append(CUT);
      dropped = 0;
    }
    while (!recent.isEmpty()) {
      kept.append(recent.remove()).append('\n');
    }
  }
}
