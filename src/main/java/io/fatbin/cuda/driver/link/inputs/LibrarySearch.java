package io.fatbin.cuda.driver.link.inputs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** How a linker gets from the name in {@code -lNAME} to a file. */
public final class LibrarySearch {
  private LibrarySearch() {}

  /** Every place that is tried, in order. A name that starts with a colon is a file's. */
  public static List<Path> places(String name, List<Path> folders, List<String> suffixes) {
    List<Path> places = new ArrayList<>();
    for (Path folder : folders) {
      for (String suffix : suffixes) {
        places.add(
            folder.resolve(name.startsWith(":") ? name.substring(1) : "lib" + name + suffix));
      }
    }
    return places;
  }

  /** A pattern for the file names of a shared library, with a version or without. */
  public static String sharedFiles(String name) {
    return Pattern.quote("lib" + name + ".so") + "[.\\d]*";
  }

  /** Whether a word of a linker's command line names an object or a library by its path. */
  public static boolean isFile(String word) {
    return word.matches("[^-].*\\.(a|o|so[.\\d]*)");
  }
}
