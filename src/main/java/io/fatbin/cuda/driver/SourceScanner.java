package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.engine.TreeScanner;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Offload;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;

/** Lists the sources of an output. */
public final class SourceScanner {
  private SourceScanner() {}

  /** The sources in the order of their names, which is the link order. Never empty. */
  static List<Source> scan(CompilePlan plan) {
    Project project = plan.context().project();
    Request.Sources where = plan.request().sources();
    Path folder = project.directory().resolve(where.directory()).normalize();
    if (!Files.isDirectory(folder)) {
      throw new BuildException(
          "There are no sources: the folder "
              + folder
              + " does not exist.\nPut .cu files there, or set sourceDirectory.");
    }
    List<String> names = names(project, where);

    List<Source> sources = new ArrayList<>();
    for (String name : names) {
      Optional<Language> language = Language.of(name);
      // A project may keep its port to HIP beside its CUDA sources.
      if (language.isPresent()
          && (language.get() != Language.HIP
              || plan.toolchain().toolkit().offload() == Offload.HIP)) {
        sources.add(new Source(where.directory().resolve(name), name, language.get()));
      }
    }
    if (sources.isEmpty() && names.stream().anyMatch(name -> Language.of(name).isPresent())) {
      throw new BuildException(
          "The sources in "
              + folder
              + " are HIP, but gpuArchs names no AMD GPU.\nSet it to archs such as gfx90a.");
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

  /** Whether there is a CUDA or HIP source in a folder that exists. */
  public static boolean findsGpuSource(Project project, Request.Sources where) {
    return names(project, where).stream()
        .anyMatch(name -> Language.of(name).filter(Language::isForGpus).isPresent());
  }

  private static List<String> names(Project project, Request.Sources where) {
    Path folder = project.directory().resolve(where.directory()).normalize();
    File target = project.directory().resolve(project.buildDirectory()).normalize().toFile();
    // Hidden files are editors' locks, macOS's "._" twins and version control.
    TreeScanner scanner =
        new TreeScanner(folder, inner -> inner.getName().startsWith(".") || inner.equals(target));
    if (!where.includes().isEmpty()) {
      scanner.setIncludes(where.includes().toArray(String[]::new));
    }
    List<String> excludes = new ArrayList<>(List.of("**/.*"));
    excludes.addAll(where.excludes());
    scanner.setExcludes(excludes.toArray(String[]::new));
    try {
      return scanner.names(name -> Language.of(name).isPresent());
    } catch (PatternSyntaxException e) {
      throw new BuildException(
          "includes or excludes has a regular expression that is not valid: "
              + e.getPattern()
              + ". "
              + e.getDescription()
              + ".",
          e);
    }
  }
}
