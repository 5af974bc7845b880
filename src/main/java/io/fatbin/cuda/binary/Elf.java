package io.fatbin.cuda.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A 64-bit little-endian ELF file: a host object, a linked binary or a cubin. */
public final class Elf {
  private static final int SYMTAB = 2;
  private static final int RELA = 4;
  private static final int NOBITS = 8;
  private static final int DYNSYM = 11;

  private static final int EXTENDED_INDEXES = 18;
  private static final int EXTENDED = 0xffff;
  private static final int HEADER_SIZE = 64;
  private static final int ENTRY_SIZE = 24;

  /** A section header. */
  public record Section(
      int index,
      String name,
      long type,
      long flags,
      long offset,
      long size,
      long link,
      long info) {}

  /**
   * A symbol.
   *
   * @param section the index of its section, or 0 if it is undefined
   */
  public record Symbol(
      String name, long nameOffset, int info, long section, long value, long size) {
    public boolean defined() {
      return section != 0;
    }

    public boolean local() {
      return info >> 4 == 0;
    }

    public boolean weak() {
      return info >> 4 == 2;
    }

    boolean namesSection() {
      return (info & 0xf) == 3;
    }
  }

  /** A reference from one place in a section to a symbol. */
  record Relocation(long offset, Symbol symbol, long addend) {}

  private final Bytes bytes;
  private final List<Section> sections = new ArrayList<>();
  private @Nullable List<Symbol> symbols;

  public Elf(Bytes bytes) {
    this.bytes = bytes;
    if (!matches(bytes)) {
      throw bytes.damaged("it is no 64-bit ELF file");
    }
    long table = bytes.i64(0x28);
    if (table == 0) {
      return;
    }
    // With 65,280 sections or more, the count and the name table's index move to section 0.
    long count = bytes.u16(0x3c) != 0 ? bytes.u16(0x3c) : bytes.i64(table + 32);
    long nameTable = nameTable(table);
    long names = bytes.i64(table + nameTable * HEADER_SIZE + 24);
    for (int i = 0; i < count; i++) {
      long at = table + (long) i * HEADER_SIZE;
      sections.add(
          new Section(
              i,
              bytes.string(names + bytes.u32(at)),
              bytes.u32(at + 4),
              bytes.i64(at + 8),
              bytes.i64(at + 24),
              bytes.i64(at + 32),
              bytes.u32(at + 40),
              bytes.u32(at + 44)));
    }
  }

  public static Elf read(Path file) throws IOException {
    return new Elf(Bytes.of(file));
  }

  public static boolean matches(Bytes bytes) {
    return bytes.startsWith("\177ELF\2\1");
  }

  public String name() {
    return bytes.name();
  }

  /** Whether a linker has made this a shared library or an executable. */
  public boolean isLinked() {
    return bytes.u16(0x10) != 1;
  }

  /** Whether its constants hold a C string that is, or ends with, this text. */
  public boolean hasString(String text) {
    String sought = new String((text + "\0").getBytes(UTF_8), ISO_8859_1);
    return sections(".rodata").stream()
        .anyMatch(section -> new String(content(section).toArray(), ISO_8859_1).contains(sought));
  }

  public List<Section> sections(String name) {
    List<Section> found = new ArrayList<>();
    for (Section section : sections) {
      if (section.name().equals(name)) {
        found.add(section);
      }
    }
    return found;
  }

  public Bytes content(Section section) {
    return section.type() == NOBITS
        ? bytes.slice(0, 0)
        : bytes.slice(section.offset(), section.size());
  }

  public List<Symbol> symbols() {
    if (symbols == null) {
      symbols = readSymbols(SYMTAB);
    }
    return symbols;
  }

  public List<Symbol> dynamicSymbols() {
    return readSymbols(DYNSYM);
  }

  int sectionCount() {
    return sections.size();
  }

  /** The section that holds the names of all. */
  Section sectionNames() {
    return sections.get((int) nameTable(bytes.i64(0x28)));
  }

  private long nameTable(long headers) {
    return bytes.u16(0x3e) != EXTENDED ? bytes.u16(0x3e) : bytes.u32(headers + 40);
  }

  /** The section with an index; empty for the indexes that stand for none. */
  Optional<Section> section(long index) {
    return index > 0 && index < sections.size()
        ? Optional.of(sections.get((int) index))
        : Optional.empty();
  }

  List<Relocation> relocations(long sectionIndex) {
    List<Relocation> found = new ArrayList<>();
    for (Section section : sections) {
      if (section.type() == RELA && section.info() == sectionIndex) {
        Bytes table = content(section);
        for (long at = 0; at < table.size(); at += ENTRY_SIZE) {
          long symbol = table.u32(at + 12);
          if (symbol >= symbols().size()) {
            throw bytes.damaged("a relocation names no symbol");
          }
          found.add(new Relocation(table.i64(at), symbols().get((int) symbol), table.i64(at + 16)));
        }
      }
    }
    return found;
  }

  private List<Symbol> readSymbols(int tableType) {
    List<Symbol> found = new ArrayList<>();
    Optional<Section> section = ofType(tableType);
    if (section.isPresent()) {
      Bytes table = content(section.get());
      Optional<Section> strings = section(section.get().link());
      Bytes names = content(strings.orElseThrow(() -> bytes.damaged("its symbols have no names")));
      Bytes extended = ofType(EXTENDED_INDEXES).map(this::content).orElse(bytes.slice(0, 0));
      for (long at = 0; at < table.size(); at += ENTRY_SIZE) {
        long index =
            table.u16(at + 6) != EXTENDED ? table.u16(at + 6) : extended.u32(at / ENTRY_SIZE * 4);
        long name = table.u32(at);
        long value = table.i64(at + 8);
        long size = table.i64(at + 16);
        found.add(new Symbol(names.string(name), name, table.u8(at + 4), index, value, size));
      }
    }
    return found;
  }

  private Optional<Section> ofType(int type) {
    return sections.stream().filter(section -> section.type() == type).findFirst();
  }
}
