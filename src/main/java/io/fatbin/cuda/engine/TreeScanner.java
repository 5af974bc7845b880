package io.fatbin.cuda.engine;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.codehaus.plexus.util.DirectoryScanner;

/**
 * Lists a folder's files by patterns. It follows links, but not into a folder that it is inside.
 */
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
    scan();
    String[] names = getIncludedFiles();
    Arrays.sort(names);
    return List.of(names);
  }

  @Override
  protected void scandir(File folder, String prefix, boolean fast) {
    if (!prefix.isEmpty() && skipped.test(folder)) {
      return;
    }
    try {
      Path real = folder.toPath().toRealPath();
      if (open.stream().noneMatch(outer -> outer.startsWith(real))) {
        open.add(real);
        super.scandir(folder, prefix, fast);
        open.remove(real);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
