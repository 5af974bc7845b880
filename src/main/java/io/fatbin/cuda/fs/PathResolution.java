package io.fatbin.cuda.fs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Tells whether paths have led to the same files since a job started. A file's own stamp does not
 * show that a link on the way to it was switched, or a folder exchanged for another.
 */
public final class PathResolution {
  /** As many as Linux follows. */
  private static final int MOST_LINKS = 40;

  private final Path directory;
  private final Path outputs;
  private final Path cache;
  private final long started;
  private final Map<Path, Optional<Path>> followed = new HashMap<>();

  public PathResolution(Path directory, Path outputs, Path cache, long started) throws IOException {
    this.directory = directory.toAbsolutePath();
    this.outputs = outputs.toRealPath();
    this.cache = Path.of(cache.toFile().getCanonicalPath());
    this.started = started;
  }

  /** When the job started, in epoch milliseconds. */
  long started() {
    return started;
  }

  boolean isSteady(Path path) {
    return follow(directory.resolve(path), 0).isPresent();
  }

  /** Where a path leads; empty if it may have led elsewhere. */
  private Optional<Path> follow(Path path, int links) {
    Path parent = path.getParent();
    Optional<Path> end = parent == null ? Optional.of(path) : followed.get(path);
    if (end == null) {
      end = follow(requireNonNull(parent), links).flatMap(folder -> step(folder, path, links));
      followed.put(path, end);
    }
    return end;
  }

  private Optional<Path> step(Path folder, Path path, int links) {
    Path place = folder.resolve(requireNonNull(path.getFileName())).normalize();
    FileStamp stamp = FileStamp.read(place, LinkOption.NOFOLLOW_LINKS);
    if (!Files.isSymbolicLink(place)) {
      // A new file changes its folder too, but only an exchange changes the one around it as well.
      boolean exchanged =
          stamp.changedSince(started)
              && !isOwn(place)
              && FileStamp.read(folder).changedSince(started);
      return exchanged ? Optional.empty() : Optional.of(place);
    }
    if (stamp.changedSince(started)) {
      return Optional.empty();
    }
    try {
      return links == MOST_LINKS
          ? Optional.of(place)
          : follow(folder.resolve(Files.readSymbolicLink(place)), links + 1);
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** The build itself changes these folders, and holds on to them. */
  private boolean isOwn(Path place) {
    return place.startsWith(outputs) || outputs.startsWith(place) || cache.startsWith(place);
  }
}
