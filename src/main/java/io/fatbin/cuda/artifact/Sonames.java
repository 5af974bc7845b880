package io.fatbin.cuda.artifact;

import io.fatbin.cuda.binary.Dynamic;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The names by which binaries ask for shared libraries. They need not be the files' names. */
public final class Sonames {
  private Sonames() {}

  /** A library's soname, or else its file's name. */
  public static String of(Path library) throws IOException {
    String soname = Dynamic.sonameOf(library);
    return soname.isEmpty() || soname.contains("/")
        ? String.valueOf(library.getFileName())
        : soname;
  }

  /** Libraries that are loaded together, by name. */
  public static Map<String, Path> of(List<Path> libraries) throws IOException {
    Map<String, Path> byName = new LinkedHashMap<>();
    for (Path library : libraries) {
      if (!byName.computeIfAbsent(of(library), name -> library).equals(library)) {
        throw clash(library);
      }
    }
    return byName;
  }

  /** The error for a library that has another's name. */
  public static BuildException clash(Path library) {
    return new BuildException(
        "Two shared libraries have the name of %s, and a process can load only one.\n"
            + "Give one another outputName.",
        library);
  }
}
