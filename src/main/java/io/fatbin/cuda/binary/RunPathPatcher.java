package io.fatbin.cuda.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.support.BuildException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Edits the list of folders in which a linked binary looks for shared libraries. */
public final class RunPathPatcher {
  private RunPathPatcher() {}

  /** The patches that remove the folders that a test refuses, and the list if none is left. */
  public static List<Patch> retain(Elf elf, Predicate<String> keep) {
    List<Patch> patches = new ArrayList<>();
    for (Elf.Section dynamic : elf.sections(".dynamic")) {
      Bytes entries = elf.content(dynamic);
      Elf.Section strings = Dynamic.strings(elf, dynamic);
      ByteBuffer kept = ByteBuffer.allocate(entries.size());
      for (int at = 0; at < entries.size(); at += Dynamic.ENTRY_SIZE) {
        if ((entries.i64(at) != Dynamic.RPATH && entries.i64(at) != Dynamic.RUNPATH)
            || shorten(elf, strings, entries.i64(at + 8), keep, patches)) {
          kept.put(entries.slice(at, Dynamic.ENTRY_SIZE).toArray());
        }
      }
      patches.add(new Patch(dynamic.offset(), kept.array()));
    }
    return patches;
  }

  /** Returns whether any folder is left. */
  private static boolean shorten(
      Elf elf, Elf.Section strings, long start, Predicate<String> keep, List<Patch> patches) {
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
          "The rpath of %s cannot be shortened to %s. Remove it from linkerArgs.",
          elf.name(), kept);
    }
    patches.add(new Patch(strings.offset() + start, Arrays.copyOf(text, (int) (end - start))));
    return !kept.isEmpty();
  }
}
