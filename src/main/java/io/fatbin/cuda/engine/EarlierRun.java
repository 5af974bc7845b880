package io.fatbin.cuda.engine;

import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Job;
import io.fatbin.cuda.fs.FileHashCache;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a run leaves for the next one of its round. While no file that it looked at has changed, the
 * jobs that it finished need not be planned or checked again. So {@code link} does not repeat the
 * work of {@code compile}.
 */
final class EarlierRun {
  private final String round;
  private final Graph graph;
  private final FileHashCache files;
  private final Set<Job> finished;
  private @Nullable Boolean holds;

  EarlierRun(String round, Graph graph, FileHashCache files, Set<Job> finished) {
    this.round = round;
    this.graph = graph;
    this.files = files;
    this.finished = finished;
  }

  boolean isOf(Round other) {
    return round.equals(other.id());
  }

  /** The first subgraph that is found has every file looked at again. */
  Optional<Graph.Subgraph> subgraph(String fingerprint) {
    Optional<Graph.Subgraph> found = graph.subgraph(fingerprint);
    if (found.isPresent() && holds == null) {
      holds = files.unchanged();
    }
    return found.filter(_ -> isTakenUp());
  }

  /** Whether the next run builds on this one. */
  boolean isTakenUp() {
    return Boolean.TRUE.equals(holds);
  }

  FileHashCache files() {
    return files;
  }

  /** Compared by identity. */
  Set<Job> finished() {
    return finished;
  }
}
