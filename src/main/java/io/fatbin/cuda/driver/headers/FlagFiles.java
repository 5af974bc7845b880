package io.fatbin.cuda.driver.headers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the files that a user's flags name, such as a profile or a version script. */
public final class FlagFiles {
  private FlagFiles() {}

  /** Each part of a flag that is a file now. A define is text, and a map file is an output. */
  public static List<Path> namedBy(List<String> flags, Path directory) {
    List<Path> files = new ArrayList<>();
    for (String flag : flags) {
      if (!flag.startsWith("-D") && !flag.contains("-Map")) {
        for (String part : flag.split("[,=@]|^-T")) {
          if (!part.isEmpty()
              && !part.startsWith("-")
              && directory.resolve(part).toFile().isFile()) {
            files.add(Path.of(part));
          }
        }
      }
    }
    return files;
  }
}
