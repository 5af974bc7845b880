package io.fatbin.cuda.engine.remote;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;

/**
 * Wraps a remote cache's entries, under {@code ac/}, in Bazel's ActionResult message. bazel-remote
 * takes only an ActionResult of Bazel's remote execution API there, in protobuf's wire format, and
 * adds fields of its own to it. The content travels as the field stdout_raw.
 */
final class BazelActionResult {
  private static final int VARINT = 0;
  private static final int BYTES = 2;
  private static final int STDOUT_RAW = 5 << 3 | BYTES;

  private BazelActionResult() {}

  static byte[] wrap(byte[] content) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(STDOUT_RAW);
    int length = content.length;
    for (; length > 0x7f; length >>= 7) {
      out.write(length | 0x80);
    }
    out.write(length);
    out.writeBytes(content);
    return out.toByteArray();
  }

  /** Reads a message up to its content, which it returns. */
  static byte[] unwrap(InputStream message, int mostBytes) throws IOException {
    DataInputStream in = new DataInputStream(message);
    while (true) {
      long tag = varint(in);
      long value = varint(in);
      if ((tag & 7) == BYTES && value >= 0 && value <= mostBytes) {
        byte[] field = in.readNBytes((int) value);
        if (tag == STDOUT_RAW) {
          return field;
        }
      } else if ((tag & 7) != VARINT) {
        throw new ZipException("no ActionResult");
      }
    }
  }

  private static long varint(DataInputStream in) throws IOException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = in.readUnsignedByte();
      value |= (next & 0x7fL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new ZipException("no number");
  }
}
