package io.fatbin.cuda.driver.includes;

import io.fatbin.cuda.driver.flags.Flag;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The folders in which one pass looks for headers, in clang's order. */
public final class HeaderSearchPath {
  private static final Set<String> BUILT_IN =
      Set.of("-internal-isystem", "-internal-externc-isystem");

  private final List<Path> quoted;
  private final List<Path> angled;
  private final List<Path> toolchain;

  private HeaderSearchPath(List<Path> quoted, List<Path> angled, List<Path> toolchain) {
    this.quoted = quoted;
    this.angled = angled;
    this.toolchain = toolchain;
  }

  /**
   * Reads the search path from the arguments of {@code clang -cc1}.
   *
   * @param toolkit the folders on it that are the toolchain's, besides clang's built-in ones
   */
  public static HeaderSearchPath of(List<String> arguments, List<Path> toolkit) {
    Map<String, List<Path>> groups = new HashMap<>();
    for (Flag flag : Flag.parse(arguments)) {
      if (flag.kind() == Flag.Kind.HEADER_FOLDER) {
        String name = flag.name();
        String group =
            BUILT_IN.contains(name) ? "built-in" : name.endsWith("isystem") ? "-isystem" : name;
        groups.computeIfAbsent(group, key -> new ArrayList<>()).add(Path.of(flag.value()));
      }
    }
    Set<Path> system = new LinkedHashSet<>();
    for (String group : List.of("-isystem", "built-in", "-idirafter")) {
      system.addAll(groups.getOrDefault(group, List.of()));
    }
    // A folder that is given both ways keeps only its place among the system folders.
    Set<Path> angled = new LinkedHashSet<>(groups.getOrDefault("-I", List.of()));
    angled.removeAll(system);
    angled.addAll(system);
    List<Path> quoted = Lists.concat(groups.getOrDefault("-iquote", List.of()), angled);
    List<Path> toolchain = Lists.concat(toolkit, groups.getOrDefault("built-in", List.of()));
    return new HeaderSearchPath(quoted, List.copyOf(angled), toolchain);
  }

  /** Whether a file belongs to the compiler, the toolkit or the system. */
  public boolean inToolchain(Path file) {
    if (file.isAbsolute()) {
      for (Path folder : toolchain) {
        if (file.startsWith(folder)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Every place where a header may be, in order, spelled as clang would spell it. */
  public List<Path> places(Include include, Path includer) {
    List<Path> places = new ArrayList<>();
    if (include.quoted()) {
      places.add(includer.resolveSibling(include.name()));
    }
    for (Path folder : include.quoted() ? quoted : angled) {
      places.add(folder.resolve(include.name()));
    }
    return places;
  }

  /** The shadowing paths of a file: where a new file would be found in its place. */
  List<Path> placesBefore(Path file) {
    List<Path> places = new ArrayList<>();
    for (int i = 0; i < quoted.size(); i++) {
      Path name = nameIn(quoted.get(i), file);
      if (name != null) {
        for (Path earlier : quoted.subList(0, i)) {
          places.add(earlier.resolve(name));
        }
      }
    }
    return places;
  }

  /** The folders that another search path lacks. */
  List<Path> foldersBeyond(HeaderSearchPath other) {
    return quoted.stream().filter(folder -> !other.quoted.contains(folder)).toList();
  }

  /** The names by which a file can be found. */
  public List<Path> namesOf(Path file) {
    return quoted.stream().map(folder -> nameIn(folder, file)).filter(Objects::nonNull).toList();
  }

  private static @Nullable Path nameIn(Path folder, Path file) {
    if (folder.toString().equals(".")) {
      return file.isAbsolute() ? null : file;
    }
    return file.startsWith(folder) && !file.equals(folder)
        ? file.subpath(folder.getNameCount(), file.getNameCount())
        : null;
  }
}
