package io.fatbin.cuda.binary;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A file in LLVM's bitstream format, such as a precompiled header. It is a tree of blocks with
 * records, and a reader skips the records whose code it does not know.
 */
public final class Bitstream {
  private static final int END_BLOCK = 0;
  private static final int ENTER_SUBBLOCK = 1;
  private static final int DEFINE_ABBREV = 2;
  private static final int UNABBREV_RECORD = 3;

  private static final int LITERAL = 0;
  private static final int FIXED = 1;
  private static final int VBR = 2;
  private static final int ARRAY = 3;
  private static final int CHAR6 = 4;

  /** One operand of an abbreviation. */
  private record Operand(int encoding, int width) {}

  private record Block(long id, int abbreviationWidth, long end) {}

  private final ByteBuffer bytes;
  private long position = Integer.SIZE;

  public Bitstream(ByteBuffer bytes) {
    this.bytes = bytes.order(LITTLE_ENDIAN);
  }

  /**
   * Gives some unabbreviated records of a top-level block a code that no reader knows, in place.
   * Nothing moves, so the offsets in the file still hold.
   */
  public void hideRecords(int blockId, Set<Integer> codes) {
    int width = enter(blockId).abbreviationWidth();
    List<List<Operand>> abbreviations = new ArrayList<>();
    for (int id = fixed(width); id != END_BLOCK; id = fixed(width)) {
      switch (id) {
        case ENTER_SUBBLOCK -> position = block().end();
        case DEFINE_ABBREV -> abbreviations.add(abbreviation());
        case UNABBREV_RECORD -> unabbreviated(codes);
        default -> skip(abbreviations.get(id - UNABBREV_RECORD - 1));
      }
    }
  }

  private Block enter(int blockId) {
    while (true) {
      fixed(2);
      Block block = block();
      if (block.id() == blockId) {
        return block;
      }
      position = block.end();
    }
  }

  private Block block() {
    long id = vbr(8);
    int width = (int) vbr(4);
    align();
    long words = bytes.getInt((int) (position / Byte.SIZE));
    position += Integer.SIZE;
    return new Block(id, width, position + words * Integer.SIZE);
  }

  private List<Operand> abbreviation() {
    List<Operand> operands = new ArrayList<>();
    for (long left = vbr(5); left > 0; left--) {
      if (fixed(1) == 1) {
        vbr(8);
        operands.add(new Operand(LITERAL, 0));
      } else {
        int encoding = fixed(3);
        operands.add(new Operand(encoding, encoding <= VBR ? (int) vbr(5) : 0));
      }
    }
    return operands;
  }

  private void unabbreviated(Set<Integer> hidden) {
    long start = position;
    if (hidden.contains((int) vbr(6))) {
      writeZero(start);
    }
    for (long left = vbr(6); left > 0; left--) {
      vbr(6);
    }
  }

  /** Clears all bits of the number just read, but those that say that a chunk follows. */
  private void writeZero(long start) {
    for (long bit = start; bit < position; bit++) {
      if ((bit - start) % 6 != 5) {
        int index = (int) (bit / Byte.SIZE);
        bytes.put(index, (byte) (bytes.get(index) & ~(1 << (bit % Byte.SIZE))));
      }
    }
  }

  private void skip(List<Operand> record) {
    for (Operand operand : record) {
      if (operand.encoding() == ARRAY) {
        for (long left = vbr(6); left > 0; left--) {
          skip(record.getLast());
        }
        return;
      }
      skip(operand);
    }
  }

  private void skip(Operand operand) {
    switch (operand.encoding()) {
      case LITERAL, FIXED -> position += operand.width();
      case VBR -> vbr(operand.width());
      case CHAR6 -> position += 6;
      default -> {
        long length = vbr(6);
        align();
        position += length * Byte.SIZE;
        align();
      }
    }
  }

  private long vbr(int width) {
    long more = 1L << (width - 1);
    long value = 0;
    for (int shift = 0; ; shift += width - 1) {
      long chunk = Integer.toUnsignedLong(fixed(width));
      value |= (chunk & (more - 1)) << shift;
      if (chunk < more) {
        return value;
      }
    }
  }

  private int fixed(int width) {
    int value = 0;
    for (int bit = 0; bit < width; bit++, position++) {
      value |= ((bytes.get((int) (position / Byte.SIZE)) >> (position % Byte.SIZE)) & 1) << bit;
    }
    return value;
  }

  private void align() {
    position = Math.ceilDiv(position, Integer.SIZE) * Integer.SIZE;
  }
}
