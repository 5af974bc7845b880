package io.fatbin.cuda.binary;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;

/**
 * The dynamic section of an ELF binary: what it tells the dynamic loader.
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

  /** An entry whose value is a string, and that string's offset in the file. */
  private record Text(long tag, long offset, String value) {}

  /** A file's soname; empty if it has none, or is no ELF file. */
  public static String sonameOf(Path file) throws IOException {
    Bytes bytes = Bytes.of(file);
    return Elf.matches(bytes) ? of(new Elf(bytes)).soname() : "";
  }

  public static Dynamic of(Elf binary) {
    String soname = "";
    List<String> needed = new ArrayList<>();
    List<String> runPath = new ArrayList<>();
    for (Text text : texts(binary)) {
      if (text.tag == NEEDED) {
        needed.add(text.value);
      } else if (text.tag == SONAME) {
        soname = text.value;
      } else {
        runPath.addAll(List.of(text.value.split(":")));
      }
    }
    return new Dynamic(soname, needed, runPath);
  }

  /** The run path's folders, for the binary in this file. */
  public List<Path> runPathOf(Path file) {
    String origin = Matcher.quoteReplacement(file.resolveSibling("").toString());
    return runPath.stream()
        .map(folder -> Path.of(folder.replaceFirst("^\\$\\{?ORIGIN}?", origin)))
        .toList();
  }

  /**
   * The binary's soname and the names that it needs, by their offsets in the file. Linkers store
   * each name once, so its version needs refer to the same places.
   */
  public static SortedMap<Long, String> libraryNames(Elf binary) {
    SortedMap<Long, String> names = new TreeMap<>();
    for (Text text : texts(binary)) {
      if (text.tag == NEEDED || text.tag == SONAME) {
        names.put(text.offset, text.value);
      }
    }
    return names;
  }

  static Elf.Section strings(Elf binary, Elf.Section dynamic) {
    Bytes entries = binary.content(dynamic);
    return binary
        .section(dynamic.link())
        .orElseThrow(() -> entries.damaged("it has no string table"));
  }

  private static List<Text> texts(Elf binary) {
    List<Text> texts = new ArrayList<>();
    for (Elf.Section section : binary.sections(".dynamic")) {
      Bytes entries = binary.content(section);
      Elf.Section strings = strings(binary, section);
      for (long at = 0; at < entries.size(); at += ENTRY_SIZE) {
        long tag = entries.i64(at);
        if (tag == NEEDED || tag == SONAME || tag == RPATH || tag == RUNPATH) {
          long start = entries.i64(at + 8);
          texts.add(new Text(tag, strings.offset() + start, binary.content(strings).string(start)));
        }
      }
    }
    return texts;
  }
}
