package io.fatbin.cuda.driver;

import io.fatbin.cuda.fs.TreeScanner;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Spelling;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** Finds the source files below one root, by include and exclude patterns. */
record SourcePatterns(Project project, Path root, List<String> includes, List<String> excludes) {
  Path folder() {
    return project.directory().resolve(root).normalize();
  }

  /** Fails if the root, or something that includes names, is missing. */
  void check(String remedy) {
    if (!Files.isDirectory(folder())) {
      throw new BuildException(
          "There are no sources: the folder %s does not exist.%s\n%s",
          folder(), Spelling.hint(Spelling.closest(root, project.directory())), remedy);
    }
    includes.forEach(include -> checkNamed(include, folder()));
  }

  /** The error for finding no source. */
  BuildException noMatch(String start, String remedy) {
    String patterns = " that match includes " + includes + " and excludes " + excludes;
    return new BuildException(
        "%s no sources (.cu, .hip, .cpp, .cc, .cxx, .c) in %s%s",
        start,
        folder(),
        includes.isEmpty() && excludes.isEmpty()
            ? ".\n" + remedy
            : patterns + ".\nCheck those patterns.");
  }

  /** The names of the matching sources below the root, in order; none if the root is missing. */
  List<String> names() {
    Path folder = folder();
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    File target = project.directory().resolve(project.buildDirectory()).normalize().toFile();
    File ours = project.directory().resolve(project.outputDirectory()).normalize().toFile();
    // Hidden files are editors' locks, macOS's "._" twins and version control.
    Predicate<File> unasked = file -> file.getName().startsWith(".") || file.equals(target);
    Set<String> names = new TreeSet<>();
    List<String> usual = new ArrayList<>();
    for (String include : includes) {
      String pattern = include.replace('\\', '/').replaceFirst("^(\\./)+", "");
      List<File> named = namedBy(pattern, folder);
      if (!include.startsWith("%") && named.stream().anyMatch(unasked)) {
        Predicate<File> skipped =
            file -> (unasked.test(file) || file.equals(ours)) && !named.contains(file);
        names.addAll(names(folder, List.of(pattern), excludes, skipped));
      } else {
        usual.add(include.startsWith("%") ? include : pattern);
      }
    }
    if (includes.isEmpty() || !usual.isEmpty()) {
      names.addAll(names(folder, usual, excludes, unasked));
    }
    return List.copyOf(names);
  }

  private static List<String> names(
      Path folder, List<String> includes, List<String> excludes, Predicate<File> skipped) {
    TreeScanner scanner = new TreeScanner(folder, skipped);
    if (!includes.isEmpty()) {
      scanner.setIncludes(includes.toArray(String[]::new));
    }
    scanner.setExcludes(excludes.toArray(String[]::new));
    try {
      return scanner.names(
          name -> Language.of(name).isPresent() && !skipped.test(new File(folder.toFile(), name)));
    } catch (PatternSyntaxException e) {
      throw new BuildException(
          e,
          "includes or excludes has a regular expression that is not valid: %s. %s.",
          e.getPattern(),
          e.getDescription());
    }
  }

  /** The folders, and maybe the file, that a pattern names before its first wildcard. */
  private static List<File> namedBy(String pattern, Path folder) {
    List<File> named = new ArrayList<>();
    File file = folder.toFile();
    for (String part : pattern.split("/")) {
      if (hasWildcard(part)) {
        break;
      }
      file = new File(file, part);
      named.add(file);
    }
    return named;
  }

  private static boolean hasWildcard(String pattern) {
    return pattern.contains("*") || pattern.contains("?") || pattern.startsWith("%");
  }

  /** Fails if an entry of includes names something that would not be built. */
  private static void checkNamed(String include, Path folder) {
    String pattern = include.replace('\\', '/');
    String start = "includes names " + include + ", which ";
    if (pattern.startsWith("/") || ("/" + pattern).contains("/../")) {
      throw new BuildException(
          "%sis no path below %s.\n"
              + "Add that folder as a source set, or set sourceDirectory to a folder that holds all"
              + " sources.",
          start, folder);
    }
    List<File> named = namedBy(pattern, folder);
    File last = named.isEmpty() ? folder.toFile() : named.getLast();
    if (!last.exists()) {
      throw new BuildException(
          "%sdoes not exist in %s.%s",
          start, folder, Spelling.hint(Spelling.closest(folder.relativize(last.toPath()), folder)));
    }
    if (hasWildcard(pattern) || pattern.endsWith("/")) {
      return;
    }
    if (last.isDirectory()) {
      throw new BuildException(start + "is a folder. Did you mean " + include + "/**?");
    }
    if (Language.of(pattern).isEmpty() && !Language.isHeader(pattern)) {
      throw new BuildException(start + "is no source (.cu, .cpp, .cc, .cxx, .c).");
    }
  }
}
