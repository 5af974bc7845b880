package io.fatbin.cuda.artifact.jar;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Refuses packed libraries that would call the system's zlib in place of each other. Most builds of
 * {@code java} load that at start-up, and the dynamic linker then prefers its functions.
 */
final class ZlibCheck {
  private static final Set<String> FUNCTIONS =
      Set.of(
          "adler32",
          "compress",
          "compress2",
          "crc32",
          "deflate",
          "gzopen",
          "inflate",
          "uncompress",
          "zlibVersion");

  private ZlibCheck() {}

  static void run(List<Path> libraries) throws IOException {
    Map<String, Path> definers = new TreeMap<>();
    Map<String, Path> callers = new HashMap<>();
    for (Path library : libraries.size() > 1 ? libraries : List.<Path>of()) {
      for (Elf.Symbol symbol : Elf.read(library).dynamicSymbols()) {
        if (FUNCTIONS.contains(symbol.name())) {
          (symbol.defined() ? definers : callers).put(symbol.name(), library);
        }
      }
    }
    for (Map.Entry<String, Path> definer : definers.entrySet()) {
      Path caller = callers.get(definer.getKey());
      if (caller != null) {
        throw new BuildException(
            "%s calls %s of %s, but in Java it would get that of the system's zlib.\n"
                + "Link that library statically, rename the function, or use the system's zlib"
                + " and do not pack one.",
            caller.getFileName(), definer.getKey(), definer.getValue().getFileName());
      }
    }
  }
}
