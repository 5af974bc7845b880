package io.fatbin.cuda.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * A disposable binary file: a format version, the content, and a checksum of both. It is replaced
 * in one step. One that is missing, damaged or of another version reads as empty.
 */
public final class ChecksummedFile {
  private static final int VERSION = 5;

  /** Writes the content. */
  @FunctionalInterface
  public interface Encoder {
    void write(DataOutputStream out) throws IOException;
  }

  /** Reads the content. */
  @FunctionalInterface
  public interface Decoder<T> {
    T read(DataInputStream in) throws IOException;
  }

  /** Writes one item of a list. */
  @FunctionalInterface
  public interface ItemEncoder<T> {
    void write(T item, DataOutputStream out) throws IOException;
  }

  private ChecksummedFile() {}

  /** Returns the file's size. */
  public static long write(Path file, Encoder content) throws IOException {
    byte[] bytes = seal(content);
    AtomicFiles.write(file, bytes);
    return bytes.length;
  }

  public static byte[] seal(Encoder content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(VERSION);
    content.write(out);
    out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    return bytes.toByteArray();
  }

  public static <T> Optional<T> read(Path file, Decoder<T> content) {
    try {
      return open(Files.readAllBytes(file), content);
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  public static <T> Optional<T> open(byte[] bytes, Decoder<T> content) {
    try {
      int end = bytes.length - Integer.BYTES;
      if (end < Integer.BYTES || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
        return Optional.empty();
      }
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, 0, end));
      return in.readInt() == VERSION ? Optional.of(content.read(in)) : Optional.empty();
    } catch (IOException | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /** Writes a text that may be longer than {@code writeUTF} allows. */
  public static void writeText(DataOutputStream out, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  public static String readText(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), UTF_8);
  }

  /** Writes a count, and then the items. */
  public static <T> void writeList(DataOutputStream out, Collection<T> items, ItemEncoder<T> each)
      throws IOException {
    out.writeInt(items.size());
    for (T item : items) {
      each.write(item, out);
    }
  }

  /** Reads a count, and then that many items. */
  public static <T> List<T> readList(DataInputStream in, Decoder<T> item) throws IOException {
    List<T> items = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      items.add(item.read(in));
    }
    return items;
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
