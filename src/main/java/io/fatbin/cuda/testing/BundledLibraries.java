package io.fatbin.cuda.testing;

import io.fatbin.cuda.binary.Dynamic;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Finds the shared libraries that programs need on a machine with only glibc and a GPU driver. */
final class BundledLibraries {
  private static final Pattern INSTALLED =
      Pattern.compile(
          "(ld-linux.*|ld64|lib(c|m|mvec|dl|rt|pthread|util|resolv|anl|cuda|nvidia-.*))\\.so[.\\d]*");

  private final List<Path> linkerFolders;
  private final SortedMap<String, Path> found = new TreeMap<>();
  private final SortedSet<String> missing = new TreeSet<>();

  /**
   * Follows the programs' needs.
   *
   * @param linkerFolders where to look for a library that is on no rpath
   */
  BundledLibraries(List<Path> programs, List<Path> linkerFolders) throws IOException {
    this.linkerFolders = linkerFolders;
    for (Path program : programs) {
      visit(program, List.of());
    }
  }

  /** The files, by the names under which they are needed. */
  SortedMap<String, Path> found() {
    return found;
  }

  /** The names for which this machine has no file either. */
  SortedSet<String> missing() {
    return missing;
  }

  private void visit(Path binary, List<Path> inherited) throws IOException {
    Dynamic dynamic = Dynamic.of(Elf.read(binary));
    List<Path> folders = Lists.concat(dynamic.runPathOf(binary), inherited);
    for (String name : dynamic.needed()) {
      if (INSTALLED.matcher(name).matches() || found.containsKey(name)) {
        continue;
      }
      Optional<Path> library =
          Lists.concat(folders, linkerFolders).stream()
              .filter(folder -> !folder.endsWith("stubs") && !name.contains("/"))
              .map(folder -> folder.resolve(name))
              .filter(Files::isRegularFile)
              .findFirst();
      if (library.isPresent()) {
        found.put(name, library.get());
        missing.remove(name);
        visit(library.get(), folders);
      } else {
        missing.add(name);
      }
    }
  }
}
