package io.fatbin.cuda.driver;

import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import org.codehaus.plexus.util.DirectoryScanner;

/** Lists the sources of an output. */
final class SourceScanner {
  private SourceScanner() {}

  /** The sources in the order of their names, which is the link order. Never empty. */
  static List<Source> scan(Project project, Request.Sources where) {
    Path folder = project.directory().resolve(where.directory()).normalize();
    if (!Files.isDirectory(folder)) {
      throw new BuildException(
          "There are no sources: the folder "
              + folder
              + " does not exist.\nPut .cu files there, or set sourceDirectory.");
    }
    DirectoryScanner scanner = new DirectoryScanner();
    scanner.setBasedir(folder.toFile());
    if (!where.includes().isEmpty()) {
      scanner.setIncludes(where.includes().toArray(String[]::new));
    }
    // Hidden files are editors' locks, macOS's "._" twins and version control.
    List<String> excludes = new ArrayList<>(List.of("**/.*", "**/.*/**"));
    excludes.addAll(where.excludes());
    Path target = project.directory().resolve(project.buildDirectory()).normalize();
    if (target.startsWith(folder)) {
      excludes.add(folder.relativize(target) + "/**");
    }
    scanner.setExcludes(excludes.toArray(String[]::new));
    try {
      scanner.scan();
    } catch (PatternSyntaxException e) {
      throw new BuildException(
          "includes or excludes has a regular expression that is not valid: "
              + e.getPattern()
              + ". "
              + e.getDescription()
              + ".",
          e);
    }
    String[] names = scanner.getIncludedFiles();
    Arrays.sort(names);
    List<Source> sources = new ArrayList<>();
    for (String name : names) {
      Optional<Language> language = Language.of(name);
      if (language.isPresent()) {
        sources.add(new Source(where.directory().resolve(name), name, language.get()));
      }
    }
    if (sources.isEmpty()) {
      boolean filtered = !where.includes().isEmpty() || !where.excludes().isEmpty();
      throw new BuildException(
          "There are no sources (.cu, .cpp, .cc, .cxx, .c) in "
              + folder
              + (filtered
                  ? " that match includes "
                      + where.includes()
                      + " and excludes "
                      + where.excludes()
                      + ".\nCheck those patterns."
                  : ".\nPut some there, or set sourceDirectory."));
    }
    return sources;
  }
}
