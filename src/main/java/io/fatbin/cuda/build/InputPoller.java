package io.fatbin.cuda.build;

import io.fatbin.cuda.engine.InputWatch;
import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.fs.FileStamp;
import io.fatbin.cuda.fs.TreeScanner;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.BuildException;
import java.io.File;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notices changes to a module's inputs: the files that its builds have read or sought, and the
 * listings of its folders. It polls, which also works through links and on network file systems.
 */
public final class InputPoller implements InputWatch {
  /** Polling takes at most a tenth of a core. */
  private static final int PAUSE_FACTOR = 10;

  /** The toolchain's files are many and seldom change. */
  private static final long OUTSIDE_MILLIS = 2000;

  private final Path directory;
  private final Path outputs;
  private final File target;
  private final Map<Path, FileStamp> files = new ConcurrentHashMap<>();
  private final Map<Path, List<String>> listings = new HashMap<>();
  private long nextPoll;
  private long nextOutside;
  private boolean outdated = true;

  public InputPoller(Project project) {
    directory = project.directory();
    outputs = project.outputDirectory();
    target = directory.resolve(project.buildDirectory()).normalize().toFile();
  }

  /** Takes all files as they are now, before a round reads any. */
  public void startRound(Collection<Path> folders) {
    files.replaceAll((file, old) -> FileStamp.of(directory.resolve(file)));
    for (Path folder : folders) {
      List<String> names = list(folder);
      listings.put(folder, names);
      // A compiler that fails may not report the header that is to blame.
      names.forEach(name ->
          seen(folder.resolve(name), FileStamp.of(directory.resolve(folder).resolve(name))));
    }
    outdated = false;
  }

  @Override
  public void seen(Path file, FileStamp stamp) {
    if (!file.startsWith(outputs) && !LocalCache.holds(file)) {
      files.putIfAbsent(file, stamp);
    }
  }

  @Override
  public boolean isOutdated() {
    long now = System.currentTimeMillis();
    if (!outdated && now >= nextPoll) {
      boolean outsideToo = now >= nextOutside;
      nextOutside = outsideToo ? now + OUTSIDE_MILLIS : nextOutside;
      outdated = hasChanged(outsideToo);
      nextPoll = now + (outsideToo ? 0 : PAUSE_FACTOR * (System.currentTimeMillis() - now));
    }
    return outdated;
  }

  private boolean hasChanged(boolean outsideToo) {
    for (Map.Entry<Path, FileStamp> file : files.entrySet()) {
      if ((outsideToo || !file.getKey().isAbsolute())
          && !file.getValue().sameAs(FileStamp.of(directory.resolve(file.getKey())))) {
        return true;
      }
    }
    return listings.entrySet().stream()
        .anyMatch(folder ->
            (outsideToo || !folder.getKey().isAbsolute())
                && !folder.getValue().equals(list(folder.getKey())));
  }

  /** Editors' hidden and backup files are left out. */
  private List<String> list(Path folder) {
    Path place = directory.resolve(folder).normalize();
    try {
      return new TreeScanner(
              place, inner -> inner.getName().startsWith(".") || inner.equals(target))
          .names(name ->
              !name.startsWith(".")
                  && !name.contains("/.")
                  && (Language.of(name).isPresent()
                      || Language.isHeader(name)
                      || name.endsWith(".in")));
    } catch (UncheckedIOException | BuildException _) {
      return List.of();
    }
  }
}
