package io.fatbin.cuda.artifact.jar;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.Dynamic;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The shared libraries that must travel with a jar's own, in an order in which they load. */
final class NeededLibraries {
  private final Project project;
  private final Map<String, Path> ofBuild;
  private final List<String> alsoPacked;
  private final List<Path> usual;
  private final Set<String> seen = new HashSet<>();
  private final Map<String, Path> packed = new LinkedHashMap<>();
  private final List<String> expected = new ArrayList<>();

  /**
   * Follows a library's needs.
   *
   * @param ofBuild the other libraries of the module and its dependencies, by soname
   * @param alsoPacked the names in {@code embedLibraries}
   * @param usual where those are sought if no rpath leads to them
   */
  NeededLibraries(
      Project project,
      Path library,
      Map<String, Path> ofBuild,
      List<String> alsoPacked,
      List<Path> usual)
      throws IOException {
    this.ofBuild = ofBuild;
    this.usual = usual;
    this.project = project;
    this.alsoPacked = alsoPacked;
    visit(String.valueOf(library.getFileName()), project.directory().resolve(library), List.of());
    for (String name : alsoPacked) {
      if (packed.keySet().stream().noneMatch(file -> names(name, file))) {
        throw new BuildException(
            "embedLibraries names "
                + name
                + ", but "
                + library.getFileName()
                + " needs no such shared library from libraryDirectories or the toolkit.\n"
                + "Add it to libraries, and its folder to libraryDirectories.");
      }
    }
  }

  /** The files to pack, by the names that the loader seeks; each after those that it needs. */
  Map<String, Path> packed() {
    return packed;
  }

  /** The libraries that the jar expects to be installed, and that are in no usual folder here. */
  List<String> expected() {
    return expected;
  }

  private void visit(String name, Path file, List<String> inherited) throws IOException {
    Dynamic dynamic = Dynamic.of(new Elf(Bytes.of(file)));
    List<String> folders = new ArrayList<>();
    for (String folder : dynamic.runPath()) {
      folders.add(
          folder.replaceFirst(
              "^\\$\\{?ORIGIN}?", Matcher.quoteReplacement(file.resolveSibling("").toString())));
    }
    folders.addAll(inherited);
    for (String need : dynamic.needed()) {
      Path built = ofBuild.get(need);
      if (built != null) {
        if (seen.add(need)) {
          visit(String.valueOf(built.getFileName()), built, folders);
        }
        continue;
      }
      boolean named = alsoPacked.stream().anyMatch(each -> names(each, need));
      Optional<Path> found =
          Stream.concat(folders.stream().map(Path::of), named ? usual.stream() : Stream.empty())
              .map(folder -> folder.resolve(need).normalize())
              .filter(Files::isRegularFile)
              .findFirst();
      if (found.isEmpty() || !seen.add(need)) {
        continue;
      }
      Path output = project.directory().resolve(project.outputDirectory()).normalize();
      if (found.get().startsWith(output) || named) {
        visit(need, found.get(), folders);
      } else if (dynamic.runPath().contains(found.get().resolveSibling("").toString())
          || !inherited.isEmpty()) {
        expected.add(need);
      } else {
        throw new BuildException(
            name
                + " needs "
                + need
                + " ("
                + found.get()
                + "), which would not be in the jar.\n"
                + "Add it to embedLibraries, or link it statically.");
      }
    }
    packed.put(name, file);
  }

  private static boolean names(String name, String file) {
    return file.equals(name) || file.matches(Pattern.quote("lib" + name + ".so") + "[.\\d]*");
  }
}
