package io.fatbin.cuda.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/** Hashes files and texts with SHA-256, cut to 160 bits and written in hex. */
public final class Digest {
  private static final int BYTES = 20;

  private final MessageDigest sha = sha256();

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  public static String of(byte[] bytes) {
    Digest digest = new Digest();
    digest.sha.update(bytes);
    return digest.finish();
  }

  public static String of(Path file) throws IOException {
    Digest digest = new Digest();
    try (InputStream in = Files.newInputStream(file)) {
      byte[] buffer = new byte[1 << 15];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        digest.sha.update(buffer, 0, count);
      }
    }
    return digest.finish();
  }

  /** Reads and closes a stream. A JVM that has just started does this much faster than SHA-256. */
  public static long crc32(InputStream stream) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(stream, new CRC32())) {
      in.transferTo(OutputStream.nullOutputStream());
      return in.getChecksum().getValue();
    }
  }

  /** Adds a text, closed so that "ab", "c" differs from "a", "bc". */
  public Digest add(String text) {
    sha.update(text.getBytes(UTF_8));
    sha.update((byte) 0);
    return this;
  }

  public Digest addAll(Collection<?> items) {
    add(Integer.toString(items.size()));
    for (Object item : items) {
      add(item.toString());
    }
    return this;
  }

  public String finish() {
    return HexFormat.of().formatHex(sha.digest(), 0, BYTES);
  }
}
