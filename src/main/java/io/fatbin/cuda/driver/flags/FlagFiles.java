package io.fatbin.cuda.driver.flags;

import io.fatbin.cuda.process.ResponseFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The files that a user's flags make a tool read or write. */
public final class FlagFiles {
  private static final Pattern SIDE_FILES =
      Pattern.compile(
          "^--?(coverage|ftest-coverage|fprofile-arcs|gsplit-dwarf|fstack-usage|ftime-trace|fsave-optimization-record|foptimization-record-file|serialize-diagnostics)|(^|,)--?(Map|dependency-file)");

  private FlagFiles() {}

  /** Whether the tool writes further files, which the cache would not bring back. */
  public static boolean askForSideFiles(List<String> flags) {
    return flags.stream().anyMatch(flag -> SIDE_FILES.matcher(flag).find());
  }

  /** Each part of a flag that is a file now. A define is text. */
  public static List<Path> namedBy(List<String> flags, Path directory) {
    List<Path> files = new ArrayList<>();
    for (String flag : ResponseFiles.expand(flags, directory)) {
      if (!flag.startsWith("-D")) {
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
