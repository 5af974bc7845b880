package io.fatbin.cuda.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A bounds-checked view of part of a little-endian binary file. Its errors name the file. */
public final class Bytes {
  private final String name;
  private final ByteBuffer buffer;

  public Bytes(String name, ByteBuffer buffer) {
    this.name = name;
    this.buffer = buffer.order(ByteOrder.LITTLE_ENDIAN);
  }

  /** A file's content. Large files are mapped, so that they take no heap. */
  public static Bytes of(Path file) throws IOException {
    long size = Files.size(file);
    if (size > Integer.MAX_VALUE) {
      throw new BuildException(file + " is larger than 2 GB, which the plugin cannot read.");
    }
    if (size < 1 << 20) {
      return new Bytes(file.toString(), ByteBuffer.wrap(Files.readAllBytes(file)));
    }
    try (FileChannel channel = FileChannel.open(file)) {
      return new Bytes(file.toString(), channel.map(FileChannel.MapMode.READ_ONLY, 0, size));
    }
  }

  public String name() {
    return name;
  }

  public int size() {
    return buffer.limit();
  }

  public byte[] toArray() {
    byte[] copy = new byte[size()];
    buffer.get(0, copy);
    return copy;
  }

  /** Whether a text stands anywhere in it. */
  public boolean holds(String text) {
    ByteBuffer sought = ByteBuffer.wrap(text.getBytes(UTF_8));
    for (int at = 0; at <= size() - sought.limit(); at++) {
      if (buffer.get(at) == sought.get(0) && buffer.slice(at, sought.limit()).equals(sought)) {
        return true;
      }
    }
    return false;
  }

  Bytes slice(long offset, long length) {
    return slice(name, offset, length);
  }

  Bytes slice(String newName, long offset, long length) {
    return new Bytes(newName, buffer.slice(check(offset, length), (int) length));
  }

  int u8(long offset) {
    return Byte.toUnsignedInt(buffer.get(check(offset, 1)));
  }

  int u16(long offset) {
    return Short.toUnsignedInt(buffer.getShort(check(offset, 2)));
  }

  long u32(long offset) {
    return Integer.toUnsignedLong(buffer.getInt(check(offset, 4)));
  }

  long i64(long offset) {
    return buffer.getLong(check(offset, 8));
  }

  /** The text up to the next zero byte. */
  String string(long offset) {
    long end = offset;
    while (u8(end) != 0) {
      end++;
    }
    return text(offset, end - offset);
  }

  String text(long offset, long length) {
    return new String(slice(offset, length).toArray(), UTF_8);
  }

  boolean startsWith(String magic) {
    return size() >= magic.length()
        && new String(slice(0, magic.length()).toArray(), ISO_8859_1).equals(magic);
  }

  BuildException damaged(String why) {
    return new BuildException(name + " is damaged: " + why + ". Build or install it again.");
  }

  private int check(long offset, long length) {
    if (offset < 0 || length < 0 || offset > size() - length) {
      throw damaged("it refers to data beyond its end");
    }
    return (int) offset;
  }
}
