package io.fatbin.cuda.binary;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/** Puts a fatbin into a host object that clang has compiled with an empty one. */
public final class FatbinSection {
  private static final String WRAPPER = "__cuda_fatbin_wrapper";

  private FatbinSection() {}

  /** The object with the fatbin. One that registers no kernel or variable takes none. */
  public static byte[] filled(Bytes object, byte[] fatbin) {
    Elf elf = new Elf(object);
    for (Elf.Section wrappers : elf.sections(".nvFatBinSegment")) {
      for (Elf.Relocation address : elf.relocations(wrappers.index())) {
        // A source may put fatbins of its own into the section. Clang's follows them.
        Optional<Elf.Section> section = endedBy(address, elf);
        if (section.isPresent()) {
          return extended(object, section.get(), fatbin);
        }
      }
    }
    if (elf.symbols().stream().anyMatch(symbol -> symbol.name().equals(WRAPPER))) {
      throw object.damaged("its empty fatbin does not end a section");
    }
    return object.toArray();
  }

  private static Optional<Elf.Section> endedBy(Elf.Relocation address, Elf elf) {
    return elf.section(address.symbol().section())
        .filter(section -> section.size() == address.symbol().value() + address.addend());
  }

  /** Moves a section to the end of the file, where it can grow. */
  private static byte[] extended(Bytes object, Elf.Section section, byte[] more) {
    int start = InitArray.align(object.size());
    int size = (int) section.size() + more.length;
    int header = (int) object.i64(0x28) + section.index() * InitArray.HEADER;
    ByteBuffer out =
        ByteBuffer.allocate(start + size)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(object.toArray())
            .position(start)
            .put(object.slice(section.offset(), section.size()).toArray())
            .put(more);
    InitArray.place(out, header, start, size);
    return out.array();
  }
}
