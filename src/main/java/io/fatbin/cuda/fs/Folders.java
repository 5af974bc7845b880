package io.fatbin.cuda.fs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks into installation folders, any of which may be missing. */
public final class Folders {
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}");

  private Folders() {}

  /** The entries whose names match a regular expression, highest version number first. */
  public static List<Path> newestFirst(Path folder, String pattern) {
    String[] names = folder.toFile().list();
    if (names == null) {
      return List.of();
    }
    Pattern wanted = Pattern.compile(pattern);
    List<String> matching = new ArrayList<>();
    for (String name : names) {
      if (wanted.matcher(name).matches()) {
        matching.add(name);
      }
    }
    Collections.sort(matching);
    matching.sort((a, b) -> Arrays.compare(numbers(b), numbers(a)));
    List<Path> entries = new ArrayList<>();
    for (String name : matching) {
      entries.add(folder.resolve(name));
    }
    return List.copyOf(entries);
  }

  /** Those of the paths that are folders, without repeats. */
  public static List<Path> existing(List<Path> folders) {
    Set<Path> found = new LinkedHashSet<>();
    for (Path folder : folders) {
      if (folder.toFile().isDirectory()) {
        found.add(folder);
      }
    }
    return List.copyOf(found);
  }

  /** The file of this name in the first folder that has one. */
  public static Optional<Path> find(List<Path> folders, String name) {
    for (Path folder : folders) {
      if (folder.resolve(name).toFile().isFile()) {
        return Optional.of(folder.resolve(name));
      }
    }
    return Optional.empty();
  }

  /** A path without links, or the path itself if it leads nowhere. */
  public static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException _) {
      return path;
    }
  }

  private static int[] numbers(String name) {
    Matcher numbers = NUMBER.matcher(name);
    return numbers.results().mapToInt(number -> Integer.parseInt(number.group())).toArray();
  }
}
