package io.fatbin.cuda.fs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** Caches file hashes for one run: a file is looked at once, and hashed if its stamp is new. */
public final class FileHashCache {
  static final String ABSENT = "-";

  /** A younger file could be edited again without its stamp changing. */
  private static final long TRUSTED_AGE_MILLIS = 2000;

  /** A file's digest. It is trusted if the same stamp is proof of the same content. */
  public record FileHash(FileStamp stamp, String digest, boolean trusted) {}

  private final Path directory;
  private final BiConsumer<Path, FileStamp> onLook;
  private final Map<Path, FileHash> remembered;
  private final Map<Path, FileHash> contents = new ConcurrentHashMap<>();
  private final Map<Path, FileStamp> presence = new ConcurrentHashMap<>();
  private volatile boolean steady = true;
  private volatile boolean learned;

  public FileHashCache(
      Path directory, Map<Path, FileHash> remembered, BiConsumer<Path, FileStamp> onLook) {
    this.onLook = onLook;
    this.directory = directory;
    this.remembered = remembered;
  }

  /** The file's digest when this run first looked, or {@link #ABSENT}. */
  public String digest(Path file) {
    return hash(file).digest();
  }

  FileHash hash(Path file) {
    FileHash hash = contents.get(file);
    return hash != null ? hash : look(file);
  }

  /** What was at a path when this run first looked. */
  public FileStamp presence(Path file) {
    FileStamp known = presence.get(file);
    return known != null ? known : seek(file);
  }

  /** Looks at a file's content afresh. */
  public FileHash look(Path file) {
    long now = System.currentTimeMillis();
    Path absolute = directory.resolve(file);
    FileHash hash = remembered.get(file);
    FileStamp stamp = hash == null ? FileStamp.of(absolute) : FileStamp.read(absolute);
    if (hash == null || !hash.stamp().sameAs(stamp)) {
      String digest = stamp.isFile() ? digestOrAbsent(absolute) : ABSENT;
      // The path may have come to lead elsewhere while it was read.
      boolean same = !stamp.isFile() || stamp.sameAs(FileStamp.read(absolute));
      hash = new FileHash(stamp, digest, same && !stamp.changedSince(now - TRUSTED_AGE_MILLIS));
      if (hash.trusted() && stamp.isFile()) {
        remembered.put(file, hash);
        learned = true;
      }
    }
    onLook.accept(file, hash.stamp());
    FileHash earlier = contents.put(file, hash);
    if (earlier != null && !earlier.digest().equals(hash.digest())) {
      steady = false;
    }
    return hash;
  }

  /** Looks afresh whether a file is there. */
  FileStamp seek(Path file) {
    FileStamp stamp = FileStamp.of(directory.resolve(file));
    onLook.accept(file, stamp);
    FileStamp earlier = presence.put(file, stamp);
    if (earlier != null && !earlier.kind().equals(stamp.kind())) {
      steady = false;
    }
    return stamp;
  }

  /** Notes an output that was just written. Nobody else writes it, so its stamp is trusted. */
  public void produced(Path file, String digest) {
    FileHash hash = new FileHash(FileStamp.read(directory.resolve(file)), digest, true);
    remembered.put(file, hash);
    contents.put(file, hash);
    learned = true;
  }

  /** Whether there is a digest to remember that was not known before. */
  public boolean learned() {
    return learned;
  }

  /** Looks at everything afresh, and tells whether it is as it was first seen. */
  public boolean unchanged() {
    contents.keySet().parallelStream().forEach(this::look);
    presence.keySet().parallelStream().forEach(this::seek);
    return steady;
  }

  /** The stamps of all that was looked at, if they suffice to prove that nothing has changed. */
  public Optional<Map<Path, FileStamp>> proof() {
    Map<Path, FileStamp> stamps = new HashMap<>(presence);
    for (Map.Entry<Path, FileHash> entry : contents.entrySet()) {
      // A file that was too young at the start of a long run may be old enough now.
      FileHash hash = entry.getValue().trusted() ? entry.getValue() : look(entry.getKey());
      if (!hash.trusted()) {
        return Optional.empty();
      }
      stamps.put(entry.getKey(), hash.stamp());
    }
    return steady ? Optional.of(stamps) : Optional.empty();
  }

  private static String digestOrAbsent(Path file) {
    try {
      return Digest.of(file);
    } catch (IOException _) {
      // To a job an unreadable file is as good as none, and the job's own error will name it.
      return ABSENT;
    }
  }
}
