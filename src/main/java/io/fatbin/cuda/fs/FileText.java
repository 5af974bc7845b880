package io.fatbin.cuda.fs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads files whose encoding is not known, with one character for each byte. */
public final class FileText {
  private static final int CHUNK_BYTES = 1 << 16;

  private FileText() {}

  public static String bytesOf(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether a stretch of the file holds a text in UTF-8. It may exceed the heap. */
  public static boolean contains(Path file, long offset, long size, String text)
      throws IOException {
    String sought = new String(text.getBytes(UTF_8), ISO_8859_1);
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(offset);
      String window = "";
      for (long left = size; left > 0; left -= CHUNK_BYTES) {
        window =
            window.substring(Math.max(0, window.length() - sought.length()))
                + new String(in.readNBytes((int) Math.min(left, CHUNK_BYTES)), ISO_8859_1);
        if (window.contains(sought)) {
          return true;
        }
      }
      return false;
    }
  }
}
