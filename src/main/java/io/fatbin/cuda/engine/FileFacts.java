package io.fatbin.cuda.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What one run knows of files: each is looked at once, and hashed only if its stamp is new. */
final class FileFacts {
  static final String ABSENT = "-";

  /** A younger file could be edited again without its stamp changing. */
  private static final long TRUSTED_AGE_MILLIS = 2000;

  /**
   * A file's content.
   *
   * @param trusted whether the same stamp is proof of the same content
   */
  record Fact(Stamp stamp, String digest, boolean trusted) {}

  private final Path directory;
  private final Map<Path, Fact> remembered;
  private final Map<Path, Fact> contents = new ConcurrentHashMap<>();
  private final Map<Path, Stamp> presence = new ConcurrentHashMap<>();
  private volatile boolean steady = true;
  private volatile boolean learned;

  FileFacts(Path directory, Map<Path, Fact> remembered) {
    this.directory = directory;
    this.remembered = remembered;
  }

  /** The file's digest when this run first looked, or {@link #ABSENT}. */
  String digest(Path file) {
    return fact(file).digest();
  }

  Fact fact(Path file) {
    Fact fact = contents.get(file);
    return fact != null ? fact : look(file);
  }

  /** What was at a path when this run first looked. */
  Stamp presence(Path file) {
    Stamp known = presence.get(file);
    return known != null ? known : seek(file);
  }

  /** Looks at a file's content afresh. */
  Fact look(Path file) {
    long now = System.currentTimeMillis();
    Path absolute = directory.resolve(file);
    Fact fact = remembered.get(file);
    Stamp stamp = fact == null ? Stamp.of(absolute) : Stamp.read(absolute);
    if (fact == null || !fact.stamp().sameAs(stamp)) {
      String digest = stamp.isFile() ? hash(absolute) : ABSENT;
      // The path may have come to lead elsewhere while it was read.
      boolean same = !stamp.isFile() || stamp.sameAs(Stamp.read(absolute));
      fact = new Fact(stamp, digest, same && !stamp.changedSince(now - TRUSTED_AGE_MILLIS));
      if (fact.trusted() && stamp.isFile()) {
        remembered.put(file, fact);
        learned = true;
      }
    }
    Fact earlier = contents.put(file, fact);
    if (earlier != null && !earlier.digest().equals(fact.digest())) {
      steady = false;
    }
    return fact;
  }

  /** Looks afresh whether a file is there. */
  Stamp seek(Path file) {
    Stamp stamp = Stamp.of(directory.resolve(file));
    Stamp earlier = presence.put(file, stamp);
    if (earlier != null && !earlier.kind().equals(stamp.kind())) {
      steady = false;
    }
    return stamp;
  }

  /** Notes an output that was just written. Nobody else writes it, so its stamp is trusted. */
  void produced(Path file, String digest) {
    Fact fact = new Fact(Stamp.read(directory.resolve(file)), digest, true);
    remembered.put(file, fact);
    contents.put(file, fact);
    learned = true;
  }

  /** Whether there is a digest to remember that was not known before. */
  boolean learned() {
    return learned;
  }

  /**
   * The stamps of all that was looked at, if their staying the same proves that nothing changed.
   */
  Optional<Map<Path, Stamp>> proof() {
    Map<Path, Stamp> stamps = new HashMap<>(presence);
    for (Map.Entry<Path, Fact> entry : contents.entrySet()) {
      // A file that was too young at the start of a long run may be old enough now.
      Fact fact = entry.getValue().trusted() ? entry.getValue() : look(entry.getKey());
      if (!fact.trusted()) {
        return Optional.empty();
      }
      stamps.put(entry.getKey(), fact.stamp());
    }
    return steady ? Optional.of(stamps) : Optional.empty();
  }

  private static String hash(Path file) {
    try {
      return Digest.of(file);
    } catch (IOException e) {
      // To a job an unreadable file is as good as none, and the job's own error will name it.
      return ABSENT;
    }
  }
}
