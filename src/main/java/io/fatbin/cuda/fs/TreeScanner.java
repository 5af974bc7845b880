package io.fatbin.cuda.fs;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.codehaus.plexus.util.DirectoryScanner;

/** Lists a folder's files by include and exclude patterns. It follows links, but not cycles. */
public final class TreeScanner extends DirectoryScanner {
  private final Set<Path> open = new HashSet<>();
  private final Predicate<File> skipped;

  public TreeScanner(Path folder) {
    this(folder, inner -> false);
  }

  /** A scanner that does not enter some folders. */
  public TreeScanner(Path folder, Predicate<File> skipped) {
    this.skipped = skipped;
    setBasedir(folder.toFile());
  }

  /** Scans, and returns the names in order. */
  public List<String> names() {
    return names(name -> true);
  }

  /** The names of some kind, in order. One of them that the locale cannot spell is an error. */
  public List<String> names(Predicate<String> wanted) {
    setupDefaultFilters();
    setupMatchPatterns();
    List<String> names = new ArrayList<>();
    Path folder = getBasedir().toPath();
    try {
      walk(folder, "", names);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    names.removeIf(wanted.negate());
    names.forEach(name -> LocaleEncoding.checkListed(folder, name));
    Collections.sort(names);
    return List.copyOf(names);
  }

  /** The superclass walks by texts, and so overlooks a file whose name does not decode. */
  private void walk(Path folder, String prefix, List<String> names) throws IOException {
    Path real = folder.toRealPath();
    if (open.stream().anyMatch(outer -> outer.startsWith(real))) {
      return;
    }
    open.add(real);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        String name = prefix + entry.getFileName();
        // The older API starts faster, and an up-to-date build spends its time starting.
        File file = entry.toFile();
        if (file.isFile() || (!file.isDirectory() && Files.isRegularFile(entry))) {
          if (isIncluded(name) && !isExcluded(name)) {
            names.add(name);
          }
        } else if (couldHoldIncluded(name)
            && !skipped.test(file)
            && !isExcludedWhole(name)
            && Files.isDirectory(entry)) {
          walk(entry, name + "/", names);
        }
      }
    }
    open.remove(real);
  }

  private boolean isExcludedWhole(String folder) {
    for (String pattern : excludes) {
      if (pattern.endsWith("/**") && matchPath(pattern, folder)) {
        return true;
      }
    }
    return false;
  }
}
