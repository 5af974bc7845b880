package io.fatbin.cuda.binary;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a linked binary tells the loader.
 *
 * @param soname the name by which a shared library is to be loaded, or empty
 * @param needed the names of the shared libraries that it needs
 * @param runPath the folders in which it looks for them
 */
public record Dynamic(String soname, List<String> needed, List<String> runPath) {
  static final long RPATH = 15;
  static final long RUNPATH = 29;
  static final int ENTRY_SIZE = 16;

  private static final long NEEDED = 1;
  private static final long SONAME = 14;

  /** A file's soname; empty if it has none, or is no ELF file. */
  public static String sonameOf(Path file) throws IOException {
    Bytes bytes = Bytes.of(file);
    return Elf.matches(bytes) ? of(new Elf(bytes)).soname() : "";
  }

  public static Dynamic of(Elf binary) {
    String soname = "";
    List<String> needed = new ArrayList<>();
    List<String> runPath = new ArrayList<>();
    for (Elf.Section section : binary.sections(".dynamic")) {
      Bytes entries = binary.content(section);
      Bytes strings =
          binary.content(
              binary
                  .section(section.link())
                  .orElseThrow(() -> entries.damaged("it has no string table")));
      for (long at = 0; at < entries.size(); at += ENTRY_SIZE) {
        long tag = entries.i64(at);
        if (tag == NEEDED) {
          needed.add(strings.string(entries.i64(at + 8)));
        } else if (tag == SONAME) {
          soname = strings.string(entries.i64(at + 8));
        } else if (tag == RPATH || tag == RUNPATH) {
          runPath.addAll(List.of(strings.string(entries.i64(at + 8)).split(":")));
        }
      }
    }
    return new Dynamic(soname, needed, runPath);
  }
}
