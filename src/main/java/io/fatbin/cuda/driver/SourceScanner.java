package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.SourceSet;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.toolkit.Vendor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds an output's source files: those of its source directory, and of its source sets. */
public final class SourceScanner {
  private final Project project;
  private final Request.Sources where;
  private final SourcePatterns main;
  private final Map<Path, Source> found = new LinkedHashMap<>();
  private final Set<String> names = new HashSet<>();
  private final List<SourcePatterns> unmatched = new ArrayList<>();

  private SourceScanner(Project project, Request.Sources where) {
    this.project = project;
    this.where = where;
    main = new SourcePatterns(project, where.directory(), where.includes(), where.excludes());
    main.names().forEach(name -> add(where.directory().resolve(name), name));
    if (where.templates() != null) {
      Path folder = where.generated().getLast();
      for (String name : new SourcePatterns(project, folder, List.of(), where.excludes()).names()) {
        add(folder.resolve(name), nameInFurtherRoot(folder.resolve(name)));
      }
    }
    where.sets().forEach(this::add);
  }

  /** The sources in link order: root by root, and in each by name. Never empty. */
  static List<Source> scan(CompilePlan plan) {
    SourceScanner scanner = new SourceScanner(plan.context().project(), plan.request().sources());
    scanner.check();
    Vendor vendor = plan.toolchain().toolkit().vendor();
    List<Source> sources =
        scanner.found.values().stream()
            .filter(source -> vendor.compiles(source.language()))
            .toList();
    if (sources.isEmpty()) {
      throw new BuildException(
          "The sources in %s are HIP, but gpuArchs names no AMD GPU.\n"
              + "Set it to archs such as gfx90a.",
          scanner.main.folder());
    }
    return sources;
  }

  /** The languages of the sources that are there now. */
  public static List<Language> languages(Project project, Request.Sources where) {
    return new SourceScanner(project, where)
        .found.values().stream().map(Source::language).distinct().toList();
  }

  private void add(SourceSet set) {
    SourcePatterns patterns = patterns(set);
    boolean matched = false;
    for (String name : patterns.names()) {
      Path path = patterns.root().resolve(name);
      if (set.directory() != null) {
        add(path, nameInFurtherRoot(path));
      }
      Source source = found.get(path.normalize());
      if (source != null) {
        matched = true;
        Language language = Objects.requireNonNullElse(set.language(), source.language());
        List<SourceSet> sets = Lists.concat(source.sets(), List.of(set));
        found.put(path.normalize(), new Source(source.path(), source.name(), language, sets));
      }
    }
    if (!matched) {
      unmatched.add(patterns);
    }
  }

  private void add(Path path, String name) {
    if (found.putIfAbsent(
            path.normalize(), new Source(path, name, Language.of(name).orElseThrow(), List.of()))
        == null) {
      names.add(name);
    }
  }

  /** A name that no other source has, and that leads out of no folder. */
  private String nameInFurtherRoot(Path path) {
    String name = path.normalize().toString().replaceFirst("^(/|\\.\\./)+", "");
    while (names.contains(name)) {
      name = "_/" + name;
    }
    return name;
  }

  private SourcePatterns patterns(SourceSet set) {
    Path root = Objects.requireNonNullElse(set.directory(), where.directory());
    return new SourcePatterns(project, root, set.includes(), set.excludes());
  }

  private void check() {
    // Further roots may stand in for the usual one.
    if ((found.isEmpty() && where.roots().size() == 1)
        || main.folder().toFile().exists()
        || !where.directory().equals(Project.SOURCES)
        || !where.includes().isEmpty()) {
      main.check("Put .cu files there, or set sourceDirectory.");
    }
    where.sets().forEach(set -> patterns(set).check("Correct the directory of that sourceSet."));
    if (!unmatched.isEmpty()) {
      throw unmatched.getFirst().noMatch("A sourceSet matches", "Correct its directory.");
    }
    if (found.isEmpty()) {
      throw main.noMatch("There are", "Put some there, or set sourceDirectory.");
    }
  }
}
