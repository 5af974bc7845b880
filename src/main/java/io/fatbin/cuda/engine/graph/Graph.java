package io.fatbin.cuda.engine.graph;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The jobs of a build, joined by the files that one writes and another reads. */
public final class Graph {
  /** Jobs that several plans have in common, and what the plans need to know of them. */
  public record Subgraph(Graph graph, Object result) {}

  private final Function<String, Optional<Subgraph>> earlier;
  private final Map<String, Subgraph> subgraphs = new HashMap<>();
  private final Map<Path, Job> producers = new HashMap<>();
  private final List<Job> jobs = new ArrayList<>();
  private final List<Predicate<Path>> swept = new ArrayList<>();

  public Graph() {
    this(_ -> Optional.empty());
  }

  /** A graph that takes the subgraphs which are offered for a fingerprint as they are. */
  public Graph(Function<String, Optional<Subgraph>> earlier) {
    this.earlier = earlier;
  }

  /**
   * Adds the jobs that a function adds, and returns its result. The function is not called if an
   * earlier graph's jobs can be taken.
   *
   * @param fingerprint equal only for functions that do the same while no file changes
   */
  public <T> T addSubgraph(String fingerprint, Class<T> type, Function<Graph, T> filler) {
    Subgraph subgraph =
        earlier
            .apply(fingerprint)
            .orElseGet(() -> {
              Graph graph = new Graph();
              return new Subgraph(graph, requireNonNull(filler.apply(graph)));
            });
    subgraph.graph().jobs.forEach(this::add);
    swept.addAll(subgraph.graph().swept);
    subgraphs.put(fingerprint, subgraph);
    return type.cast(subgraph.result());
  }

  public Optional<Subgraph> subgraph(String fingerprint) {
    return Optional.ofNullable(subgraphs.get(fingerprint));
  }

  /** Adds a job. It takes over from a dynamic job that promised the same output. */
  public void add(Job job) {
    for (Path output : job.outputs()) {
      if (producers.put(output, job) instanceof Task other) {
        throw new IllegalStateException(
            output + " is made by both " + other.label() + " and " + job.label());
      }
    }
    jobs.add(job);
  }

  /** Adds a job, and returns its first output. */
  public Path output(Job job) {
    add(job);
    return job.outputs().getFirst();
  }

  /** Has the matching outputs of earlier builds deleted, unless a job of this graph makes them. */
  public void sweep(Predicate<Path> outputs) {
    swept.add(outputs);
  }

  public List<Job> jobs() {
    return Collections.unmodifiableList(jobs);
  }

  /** The jobs that the files need, each after those that it waits for. */
  public List<Job> jobsFor(Collection<Path> files) {
    List<Job> ordered = new ArrayList<>();
    collect(files, Collections.newSetFromMap(new IdentityHashMap<>()), ordered);
    return ordered;
  }

  private void collect(Collection<Path> files, Set<Job> seen, List<Job> ordered) {
    for (Path file : files) {
      Job job = producers.get(file);
      if (job != null && seen.add(job)) {
        collect(job.inputs(), seen, ordered);
        ordered.add(job);
      }
    }
  }

  public @Nullable Job producer(Path file) {
    return producers.get(file);
  }

  public boolean isObsolete(Path output) {
    return !producers.containsKey(output) && swept.stream().anyMatch(rule -> rule.test(output));
  }
}
