package io.fatbin.cuda.binary;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A static library in the format of GNU {@code ar}. */
public final class Archive {
  private static final String MAGIC = "!<arch>\n";
  private static final String THIN_MAGIC = "!<thin>\n";
  private static final int HEADER_SIZE = 60;

  private Archive() {}

  public static boolean matches(Bytes bytes) {
    return bytes.startsWith(MAGIC) || bytes.startsWith(THIN_MAGIC);
  }

  /**
   * The members, each named {@code archive(member)}.
   *
   * @param folder the archive's folder, where the members of a thin archive are sought
   */
  public static List<Bytes> members(Bytes archive, Path folder) throws IOException {
    boolean thin = archive.startsWith(THIN_MAGIC);
    List<Bytes> members = new ArrayList<>();
    Bytes longNames = archive.slice(0, 0);
    long at = MAGIC.length();
    while (at < archive.size()) {
      String name = archive.text(at, 16).stripTrailing();
      long size = memberSize(archive, at);
      at += HEADER_SIZE;
      boolean table = name.equals("/") || name.equals("//") || name.equals("/SYM64/");
      if (name.equals("//")) {
        longNames = archive.slice(at, size);
      } else if (!table) {
        String member =
            (name.startsWith("/") ? line(longNames, number(archive, name.substring(1))) : name)
                .replaceFirst("/$", "");
        members.add(
            thin
                ? Bytes.of(folder.resolve(member))
                : archive.slice(archive.name() + "(" + member + ")", at, size));
      }
      at += thin && !table ? 0 : size + size % 2;
    }
    return members;
  }

  /** Whether a text occurs in the archive's first member, which is the index of its symbols. */
  public static boolean indexHolds(Path file, String text) {
    try {
      Bytes archive = Bytes.of(file);
      long at = MAGIC.length();
      return archive.size() > at
          && archive.slice(at + HEADER_SIZE, memberSize(archive, at)).holds(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long memberSize(Bytes archive, long header) {
    return number(archive, archive.text(header + 48, 10));
  }

  private static String line(Bytes names, long start) {
    long end = start;
    while (names.u8(end) != '\n') {
      end++;
    }
    return names.text(start, end - start);
  }

  private static long number(Bytes archive, String text) {
    if (!text.strip().matches("[0-9]+")) {
      throw archive.damaged("a member's header is not valid");
    }
    return Long.parseLong(text.strip());
  }
}
