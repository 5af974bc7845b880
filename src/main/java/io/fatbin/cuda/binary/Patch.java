package io.fatbin.cuda.binary;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A replacement for some bytes of a file, which is applied while the file is read. */
public final class Patch {
  private final long offset;
  private final byte[] bytes;

  Patch(long offset, byte[] bytes) {
    this.offset = offset;
    this.bytes = bytes;
  }

  /** A file's content as it is with some patches. */
  public static InputStream apply(List<Patch> patches, InputStream file) {
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] buffer, int start, int length) throws IOException {
        int count = file.read(buffer, start, length);
        for (Patch patch : patches) {
          long end = Math.min(position + count, patch.offset + patch.bytes.length);
          for (long at = Math.max(position, patch.offset); at < end; at++) {
            buffer[start + (int) (at - position)] = patch.bytes[(int) (at - patch.offset)];
          }
        }
        position += Math.max(0, count);
        return count;
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }
}
