package io.fatbin.cuda.driver.includes;

import io.fatbin.cuda.driver.flags.Flag;
import io.fatbin.cuda.driver.flags.FlagFiles;
import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.graph.DependencyParser;
import io.fatbin.cuda.process.ResponseFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The dependency parser of a compile: finds every path that its result depends on. The depfile
 * lists the files that were read. To those this adds the files that flags name, and the negative
 * dependencies: paths where a new file would change the result, by shadowing a header or by
 * answering {@code __has_include}.
 */
public final class HeaderDependencies implements DependencyParser {
  private final HeaderSearchPath search;
  private final ScannedFiles texts;
  private final List<String> userFlags;
  private final boolean clockFixed;
  private final Map<List<Path>, Collection<Path>> toolchainPlaces = new ConcurrentHashMap<>();

  /**
   * Creates the dependency parser of one pass.
   *
   * @param clockFixed whether {@code SOURCE_DATE_EPOCH} sets the time that sources see
   */
  public HeaderDependencies(
      HeaderSearchPath search, ScannedFiles texts, List<String> userFlags, boolean clockFixed) {
    this.search = search;
    this.texts = texts;
    this.userFlags = userFlags;
    this.clockFixed = clockFixed;
  }

  @Override
  public Dependencies read(String report, Set<Path> covered) {
    // A preamble's project files count as read, since the source may use their macros. Clang lists
    // them by their absolute paths.
    List<Path> precompiled = covered.stream().filter(file -> !search.inToolchain(file)).toList();
    Set<Path> skipped = new HashSet<>(covered);
    for (Path file : precompiled) {
      skipped.add(texts.directory().resolve(file).normalize());
      skipped.add(texts.real(Path.of("")).resolve(file).normalize());
    }
    return read(report, skipped, precompiled);
  }

  private Dependencies read(String report, Set<Path> skipped, List<Path> unlisted) {
    List<String> listed = Depfile.parse(report);
    List<Path> toolchain = new ArrayList<>();
    Set<Path> project = new LinkedHashSet<>(unlisted);
    for (String name : listed) {
      Path file = Path.of(name);
      if (!skipped.contains(file) && (unlisted.isEmpty() || !skipped.contains(file.normalize()))) {
        (search.inToolchain(file) ? toolchain : project).add(file);
      }
    }
    // A preamble's own text and the preambles below it are in the key, and no headers.
    project.removeIf(LocalCache::holds);
    List<String> allFlags = ResponseFiles.expand(userFlags, texts.directory());
    String flags = String.join(" ", allFlags);
    boolean repeatable =
        !listed.isEmpty()
            && !FlagFiles.askForSideFiles(allFlags)
            && repeatable(ScannedFile.readsClock(flags), ScannedFile.readsUntracked(flags));
    for (Path file : project) {
      ScannedFile text = texts.of(file);
      repeatable &= repeatable(text.readsClock(), text.readsUntracked());
    }
    Group shared =
        new Group(
            new TreeSet<>(toolchain),
            () -> toolchainPlaces.computeIfAbsent(toolchain, this::placesOfToolchain));
    Optional<Set<Path>> asked = placesAskedFor(project, allFlags);
    Group own = new Group(new TreeSet<>(project), () -> places(project, asked.orElse(Set.of())));
    return new Dependencies(
        List.of(shared, own, flagGroup(listed, allFlags)), repeatable && asked.isPresent());
  }

  /** Where a file would answer a {@code __has_include}; empty if that cannot be told. */
  private Optional<Set<Path>> placesAskedFor(Set<Path> files, List<String> flags) {
    Map<Path, ScannedFile> all = new HashMap<>();
    files.forEach(file -> all.put(file, texts.of(file)));
    Set<Path> places = new HashSet<>();
    if (all.values().stream().anyMatch(ScannedFile::asksForHeaders)
        || flags.stream().anyMatch(HasInclude::occursIn)) {
      List<MacroDefinition> definitions = MacroDefinition.givenBy(flags);
      all.values().forEach(text -> definitions.addAll(text.definitions()));
      HasInclude questions = new HasInclude(definitions);
      for (Map.Entry<Path, ScannedFile> file : all.entrySet()) {
        for (String condition : file.getValue().conditions()) {
          Optional<Set<Include>> asked = questions.askedBy(condition);
          if (asked.isEmpty()) {
            return Optional.empty();
          }
          asked.get().forEach(header -> places.addAll(search.places(header, file.getKey())));
        }
      }
    }
    return Optional.of(places);
  }

  /** This parser, for a command whose declared inputs are generated, and so are always fresh. */
  public DependencyParser apartFrom(List<Path> declared) {
    return (report, covered) -> read(report, Set.copyOf(declared), List.of());
  }

  /** The further places in which this pass would seek the headers that another has read. */
  public List<Path> placesBeyond(HeaderDependencies other, Collection<Path> read) {
    Set<Path> names = new TreeSet<>();
    for (Path file : read) {
      names.addAll(other.search.namesOf(file));
      texts.of(file).mentions().forEach(mention -> names.add(Path.of(mention.name())));
    }
    names.removeIf(Path::isAbsolute);
    List<Path> places = new ArrayList<>();
    for (Path folder : search.foldersBeyond(other.search)) {
      names.forEach(name -> places.add(folder.resolve(name)));
    }
    return places;
  }

  public List<String> userFlags() {
    return userFlags;
  }

  private boolean repeatable(boolean readsClock, boolean readsUntracked) {
    return !readsUntracked && (clockFixed || !readsClock);
  }

  /** The first passes end together, and would wait for each other at each of these many files. */
  private Collection<Path> placesOfToolchain(List<Path> files) {
    files.parallelStream().forEach(texts::of);
    return places(files, Set.of());
  }

  /** The negative dependencies of these files, with those that are already known. */
  private Collection<Path> places(Collection<Path> files, Set<Path> known) {
    Set<Path> places = new HashSet<>(known);
    for (Path file : files) {
      places.addAll(search.placesBefore(file));
      ScannedFile text = texts.of(file);
      for (Include include : text.includes()) {
        if (include.quoted()) {
          places.add(file.resolveSibling(include.name()));
        }
      }
      // A macro may name any of the other files, and quotes look beside the includer first.
      if (text.computesIncludes() && !search.inToolchain(file)) {
        for (Path other : files) {
          search.namesOf(other).forEach(name -> places.add(file.resolveSibling(name)));
        }
      }
      for (Include mention : text.mentions()) {
        places.addAll(search.places(mention, file));
      }
    }
    return without(files, places);
  }

  private static Collection<Path> without(Collection<Path> read, Set<Path> places) {
    Set<Path> sought = new TreeSet<>(places);
    for (Path file : read) {
      sought.remove(file);
    }
    return sought;
  }

  /** Profiles, response files and the like; forced includes; and headers that a define names. */
  private Group flagGroup(List<String> listed, List<String> flags) {
    Set<Path> places = new HashSet<>();
    Path source = listed.isEmpty() ? Path.of("") : Path.of(listed.getFirst());
    for (String word : flags) {
      Include.mentionedIn(word).forEach(header -> places.addAll(search.places(header, source)));
    }
    Flag.values(flags, Flag.Kind.FORCED_HEADER).forEach(header -> places.add(Path.of(header)));
    List<Path> named = FlagFiles.namedBy(userFlags, texts.directory());
    return new Group(new TreeSet<>(named), () -> without(named, places));
  }
}
