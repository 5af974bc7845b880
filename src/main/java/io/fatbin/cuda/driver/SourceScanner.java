package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.fs.TreeScanner;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Spelling;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** Finds an output's source files, by its source directory and include and exclude patterns. */
public final class SourceScanner {

  private SourceScanner() {}

  /** The sources in the order of their names, which is the link order. Never empty. */
  static List<Source> scan(CompilePlan plan) {
    Project project = plan.context().project();
    Request.Sources where = plan.request().sources();
    Path folder = project.directory().resolve(where.directory()).normalize();
    if (!Files.isDirectory(folder)) {
      throw new BuildException(
          "There are no sources: the folder %s does not exist.%s\n"
              + "Put .cu files there, or set sourceDirectory.",
          folder, Spelling.hint(Spelling.closest(where.directory(), project.directory())));
    }
    where.includes().forEach(include -> checkNamed(include, folder));
    List<String> names = names(project, where);

    List<Source> sources = new ArrayList<>();
    for (String name : names) {
      Optional<Language> language = Language.of(name);
      if (language.filter(plan.toolchain().toolkit().vendor()::compiles).isPresent()) {
        sources.add(new Source(where.directory().resolve(name), name, language.get()));
      }
    }
    if (sources.isEmpty() && !names.isEmpty()) {
      throw new BuildException(
          "The sources in %s are HIP, but gpuArchs names no AMD GPU.\n"
              + "Set it to archs such as gfx90a.",
          folder);
    }
    if (sources.isEmpty()) {
      boolean filtered = !where.includes().isEmpty() || !where.excludes().isEmpty();
      String patterns = "includes " + where.includes() + " and excludes " + where.excludes();
      throw new BuildException(
          "There are no sources (.cu, .cpp, .cc, .cxx, .c) in %s%s",
          folder,
          filtered
              ? " that match " + patterns + ".\nCheck those patterns."
              : ".\nPut some there, or set sourceDirectory.");
    }
    return sources;
  }

  /** Whether there is a CUDA or HIP source in a folder that exists. */
  public static boolean findsGpuSource(Project project, Request.Sources where) {
    return names(project, where).stream()
        .anyMatch(name -> Language.of(name).filter(Language::isForGpus).isPresent());
  }

  private static List<String> names(Project project, Request.Sources where) {
    Path folder = project.directory().resolve(where.directory()).normalize();
    File target = project.directory().resolve(project.buildDirectory()).normalize().toFile();
    File ours = project.directory().resolve(project.outputDirectory()).normalize().toFile();
    // Hidden files are editors' locks, macOS's "._" twins and version control.
    Predicate<File> unasked = file -> file.getName().startsWith(".") || file.equals(target);
    Set<String> names = new TreeSet<>();
    List<String> usual = new ArrayList<>();
    for (String include : where.includes()) {
      String pattern = include.replace('\\', '/').replaceFirst("^(\\./)+", "");
      List<File> named = namedBy(pattern, folder);
      if (!include.startsWith("%") && named.stream().anyMatch(unasked)) {
        Predicate<File> skipped =
            file -> (unasked.test(file) || file.equals(ours)) && !named.contains(file);
        names.addAll(names(folder, List.of(pattern), where.excludes(), skipped));
      } else {
        usual.add(include.startsWith("%") ? include : pattern);
      }
    }
    if (where.includes().isEmpty() || !usual.isEmpty()) {
      names.addAll(names(folder, usual, where.excludes(), unasked));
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
              + "Set sourceDirectory to a folder that holds all sources, and start includes there.",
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
