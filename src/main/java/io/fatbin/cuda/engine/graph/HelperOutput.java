package io.fatbin.cuda.engine.graph;

import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Snapshot;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The cached output of a fast path's helper command, such as a precompiled header. */
public final class HelperOutput {
  private final String id;
  private final Path file;
  private final String log;
  private final List<Snapshot> sources;
  private final Set<Path> read = new HashSet<>();

  public HelperOutput(String key, Path file, String log, List<Snapshot> sources) {
    this.id = new Digest().add(key).addAll(sources.stream().map(Snapshot::id).toList()).finish();
    this.log = log;
    this.file = file;
    this.sources = sources;
    for (Snapshot snapshot : sources) {
      read.addAll(snapshot.read());
    }
  }

  /** Equal only for helper outputs that the same command made of the same files. */
  public String id() {
    return id;
  }

  public Path file() {
    return file;
  }

  /** What the helper printed. */
  public String log() {
    return log;
  }

  /** The files that went into it, and into the helper outputs that it builds on. */
  public Set<Path> read() {
    return read;
  }

  public List<Snapshot> sources() {
    return sources;
  }
}
