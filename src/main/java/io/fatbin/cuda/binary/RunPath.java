package io.fatbin.cuda.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.model.BuildException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Edits the list of folders in which a linked binary looks for shared libraries. */
public final class RunPath {
  private RunPath() {}

  /** Removes, in place, the folders that a test refuses; and the list itself if none is left. */
  public static void retain(String name, byte[] binary, Predicate<String> keep) {
    Elf elf = new Elf(new Bytes(name, ByteBuffer.wrap(binary)));
    for (Elf.Section dynamic : elf.sections(".dynamic")) {
      Bytes entries = elf.content(dynamic);
      Elf.Section strings =
          elf.section(dynamic.link()).orElseThrow(() -> entries.damaged("it has no string table"));
      for (int at = entries.size() - Dynamic.ENTRY_SIZE; at >= 0; at -= Dynamic.ENTRY_SIZE) {
        if ((entries.i64(at) == Dynamic.RPATH || entries.i64(at) == Dynamic.RUNPATH)
            && !shorten(elf, binary, strings, entries.i64(at + 8), keep)) {
          int start = (int) dynamic.offset() + at;
          System.arraycopy(
              binary,
              start + Dynamic.ENTRY_SIZE,
              binary,
              start,
              entries.size() - at - Dynamic.ENTRY_SIZE);
        }
      }
    }
  }

  /** Returns whether any folder is left. */
  private static boolean shorten(
      Elf elf, byte[] binary, Elf.Section strings, long start, Predicate<String> keep) {
    String list = elf.content(strings).string(start);
    String kept = Stream.of(list.split(":")).filter(keep).collect(Collectors.joining(":"));
    if (kept.equals(list)) {
      return true;
    }
    // The linker stores a name that ends another string only once: the symbol b in ".../lib".
    long end = start + list.getBytes(UTF_8).length;
    for (Elf.Symbol symbol : elf.dynamicSymbols()) {
      if (symbol.nameOffset() > start) {
        end = Math.min(end, symbol.nameOffset());
      }
    }
    byte[] text = kept.getBytes(UTF_8);
    if (start + text.length >= end) {
      throw new BuildException(
          "The rpath of "
              + elf.name()
              + " cannot be shortened to "
              + kept
              + ". Remove it from linkerArgs.");
    }
    Arrays.fill(binary, (int) (strings.offset() + start), (int) (strings.offset() + end), (byte) 0);
    System.arraycopy(text, 0, binary, (int) (strings.offset() + start), text.length);
    return !kept.isEmpty();
  }
}
