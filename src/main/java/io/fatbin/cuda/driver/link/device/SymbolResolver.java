package io.fatbin.cuda.driver.link.device;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.OffloadImage;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Tracks a link's defined and undefined host and device symbols, to select archive members. */
final class SymbolResolver {
  /** Keeps a device symbol apart from the host symbol of the same name. */
  private static final String DEVICE = "device ";

  private record Table(Set<String> defined, Set<String> needed) {}

  private final Set<String> defined = new HashSet<>();
  private final Set<String> lacking;
  private final Map<Elf, Table> tables = new HashMap<>();

  SymbolResolver(Set<String> needed) {
    lacking = new HashSet<>(needed);
  }

  void add(Elf object) {
    Table table = table(object);
    defined.addAll(table.defined());
    lacking.removeAll(table.defined());
    table.needed().stream().filter(name -> !defined.contains(name)).forEach(lacking::add);
  }

  /** Whether the object defines something that is lacking. */
  boolean needs(Elf object) {
    return !Collections.disjoint(lacking, table(object).defined());
  }

  private Table table(Elf object) {
    return tables.computeIfAbsent(object, SymbolResolver::read);
  }

  private static Table read(Elf object) {
    Table table = new Table(new HashSet<>(), new HashSet<>());
    if (object.isLinked()) {
      // A shared library draws members out of an archive too. Its device code is its own.
      object.dynamicSymbols().stream()
          .filter(symbol -> !symbol.defined() && !symbol.weak())
          .forEach(symbol -> table.needed().add(symbol.name()));
      return table;
    }
    fill(table, object, "");
    for (OffloadImage image : OffloadImage.in(object)) {
      if (Elf.matches(image.content())) {
        fill(table, new Elf(image.content()), DEVICE);
      }
      image.symbols(OffloadImage.DEFINED).forEach(name -> table.defined().add(DEVICE + name));
      image.symbols(OffloadImage.NEEDED).forEach(name -> table.needed().add(DEVICE + name));
    }
    return table;
  }

  private static void fill(Table table, Elf object, String side) {
    for (Elf.Symbol symbol : object.symbols()) {
      if (!symbol.local() && (symbol.defined() || !symbol.weak())) {
        (symbol.defined() ? table.defined() : table.needed()).add(side + symbol.name());
      }
    }
  }
}
