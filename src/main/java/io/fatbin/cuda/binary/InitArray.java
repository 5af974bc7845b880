package io.fatbin.cuda.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;

/** Edits an ELF object's {@code .init_array}, the list of functions that run at start-up. */
public final class InitArray {
  private static final int POINTER = 8;
  static final int HEADER = 64;
  private static final int RELOCATION = 24;
  private static final int MOST_SECTIONS_IN_HEADER = 0xff00;

  private InitArray() {}

  /**
   * Gives a priority to the function that ends an {@code .init_array}, by moving its entry into a
   * new section. Returns the object as it is if there is no such entry.
   */
  public static byte[] withPriority(byte[] object, String function, int priority) {
    Bytes bytes = new Bytes(function, ByteBuffer.wrap(object));
    if (!Elf.matches(bytes)) {
      return object;
    }
    Elf elf = new Elf(bytes);
    Optional<Elf.Symbol> wanted =
        elf.symbols().stream().filter(each -> each.name().equals(function)).findFirst();
    for (Elf.Section table :
        wanted.isEmpty() ? List.<Elf.Section>of() : elf.sections(".rela.init_array")) {
      List<Elf.Relocation> entries = elf.relocations(table.info());
      Elf.Relocation last = entries.getLast();
      if (last.symbol().section() == wanted.get().section()
          && last.symbol().value() + last.addend() == wanted.get().value()) {
        return moveLast(object, elf, table, ".rela.init_array." + priority);
      }
    }
    return object;
  }

  /** Appends the entry, its relocation, a longer table of section names, and longer headers. */
  private static byte[] moveLast(byte[] object, Elf elf, Elf.Section table, String name) {
    Elf.Section array = elf.section(table.info()).orElseThrow();
    Elf.Section names = elf.sectionNames();
    int count = elf.sectionCount();
    int headers = (int) ByteBuffer.wrap(object).order(ByteOrder.LITTLE_ENDIAN).getLong(0x28);
    int entry = align(object.length);
    int relocation = entry + POINTER;
    int newNames = relocation + RELOCATION;
    int namesSize = (int) names.size() + name.length() + 1;
    int newHeaders = align(newNames + namesSize);
    ByteBuffer out =
        ByteBuffer.allocate(newHeaders + (count + 2) * HEADER)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(object);
    out.put(relocation, object, (int) (table.offset() + table.size()) - RELOCATION, RELOCATION)
        .putLong(relocation, 0);
    out.put(newNames, object, (int) names.offset(), (int) names.size());
    out.put(newNames + (int) names.size(), name.getBytes(UTF_8));
    out.put(newHeaders, object, headers, count * HEADER).putLong(0x28, newHeaders);
    int newArray = newHeaders + count * HEADER;
    int newTable = newArray + HEADER;
    out.put(newArray, object, headers + array.index() * HEADER, HEADER)
        .putInt(newArray, (int) names.size() + ".rela".length());
    out.put(newTable, object, headers + table.index() * HEADER, HEADER)
        .putInt(newTable, (int) names.size())
        .putInt(newTable + 44, count);
    place(out, newArray, entry, POINTER);
    place(out, newTable, relocation, RELOCATION);
    place(out, newHeaders + names.index() * HEADER, newNames, namesSize);
    place(out, newHeaders + array.index() * HEADER, array.offset(), array.size() - POINTER);
    place(out, newHeaders + table.index() * HEADER, table.offset(), table.size() - RELOCATION);
    boolean many = count + 2 >= MOST_SECTIONS_IN_HEADER;
    return out.putShort(0x3c, (short) (many ? 0 : count + 2))
        .putLong(newHeaders + 32, many ? count + 2 : 0)
        .array();
  }

  /** Sets where the section of a header lies, and its size. */
  static void place(ByteBuffer out, int header, long offset, long size) {
    out.putLong(header + 24, offset).putLong(header + 32, size);
  }

  static int align(int size) {
    return (size + POINTER - 1) & -POINTER;
  }
}
