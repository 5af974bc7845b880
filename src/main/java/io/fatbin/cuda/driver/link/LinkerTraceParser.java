package io.fatbin.cuda.driver.link;

import io.fatbin.cuda.driver.flags.FlagFiles;
import io.fatbin.cuda.driver.link.inputs.LibrarySearch;
import io.fatbin.cuda.engine.graph.DependencyParser;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the linker's {@code --trace}: the files it read, and where new ones would shadow them. */
record LinkerTraceParser(
    Path directory, List<Path> folders, Set<Path> declared, List<String> userFlags)
    implements DependencyParser {
  static final String TRACE_FLAG = "-Wl,--trace";

  /** A path alone, with a member as lld gives it, or as old versions of GNU ld do. */
  private static final Pattern LINE =
      Pattern.compile("-l\\S+ \\((.*)\\)|\\((.*\\.a)\\).*|(.*\\.a)\\(.*\\)|(.+)");

  private static final Pattern LIBRARY = Pattern.compile("lib(.*)\\.(a|so)");

  @Override
  public Dependencies read(String report, Set<Path> covered) {
    Set<Path> read = new TreeSet<>(FlagFiles.namedBy(userFlags, directory));
    Set<Path> sought = new TreeSet<>();
    for (String line : report.split("\n")) {
      Matcher match = LINE.matcher(line);
      Path file = Path.of(match.matches() ? match.replaceFirst("$1$2$3$4") : "");
      if (directory.resolve(file).toFile().isFile() && !declared.contains(file) && read.add(file)) {
        Matcher library = LIBRARY.matcher(String.valueOf(file.getFileName()));
        if (library.matches()) {
          sought.addAll(LibrarySearch.places(library.group(1), folders, List.of(".so", ".a")));
        }
      }
    }
    read.removeAll(declared);
    sought.removeAll(declared);
    return new Dependencies(
        List.of(new Group(read, () -> sought)), !FlagFiles.askForSideFiles(userFlags));
  }
}
