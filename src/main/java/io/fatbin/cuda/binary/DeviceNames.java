package io.fatbin.cuda.binary;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the kernel and variable names that a host object registers or a device image defines. */
public final class DeviceNames {
  private static final long STRINGS = 0x20;

  /** A constructor registers each name, or else each is in a table. */
  private static final Pattern REGISTERING_FUNCTION =
      Pattern.compile(
          "__(cuda|hip)_(module_ctor|register_globals)|_ZL\\d+__(sti____cudaRegisterAll|nv_cudaEntityRegisterCallback).*");

  public static final List<String> ENTRY_TABLES =
      List.of("llvm_offload_entries", "cuda_offloading_entries", "omp_offloading_entries");

  private static final Pattern PTX_DEFINITION =
      Pattern.compile(
          "(?m)^(?:\\.(?:visible|weak|common)\\s+)?\\.(?:entry|global|const)\\s+(?:\\.attribute\\(\\.managed\\)\\s+|\\.align"
              + " \\d+\\s+|\\.\\w+\\s+)*([\\w$]+)");

  private DeviceNames() {}

  /** The names that an object hands to the runtime: the strings its registration uses. */
  public static Set<String> registeredBy(Elf object) {
    Set<String> names = new TreeSet<>();
    for (Elf.Symbol function : object.symbols()) {
      if (REGISTERING_FUNCTION.matcher(function.name()).matches()) {
        addStrings(object, function.section(), function.value(), function.size(), names);
      }
    }
    for (String table : ENTRY_TABLES) {
      for (Elf.Section section : object.sections(table)) {
        addStrings(object, section.index(), 0, section.size(), names);
      }
    }
    return names;
  }

  /** The names that a cubin or a PTX file defines. */
  public static Set<String> heldBy(Bytes image) {
    Set<String> names = new HashSet<>();
    if (Elf.matches(image)) {
      for (Elf.Symbol symbol : new Elf(image).symbols()) {
        if (symbol.defined()) {
          names.add(symbol.name());
        }
      }
    } else {
      Matcher definition = PTX_DEFINITION.matcher(image.text(0, image.size()));
      while (definition.find()) {
        names.add(definition.group(1));
      }
    }
    return names;
  }

  private static void addStrings(
      Elf object, long section, long start, long size, Set<String> names) {
    for (Elf.Relocation relocation : object.relocations(section)) {
      Elf.Symbol symbol = relocation.symbol();
      Optional<Elf.Section> target = object.section(symbol.section());
      if (relocation.offset() >= start
          && relocation.offset() < start + size
          && target.isPresent()
          && (target.get().flags() & STRINGS) != 0) {
        // Beside a label, the addend only corrects for the instruction's length.
        long offset = symbol.namesSection() ? relocation.addend() : symbol.value();
        names.add(object.content(target.get()).string(offset));
      }
    }
  }
}
