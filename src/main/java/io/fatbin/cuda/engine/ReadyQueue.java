package io.fatbin.cuda.engine;

import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Job;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Queue;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Tracks the jobs that the wanted files need, and hands out those whose inputs are ready. */
final class ReadyQueue {
  private final Graph graph;
  private final ToLongFunction<Job> duration;
  private final IdentityHashMap<Job, Node> nodes = new IdentityHashMap<>();
  private final Queue<Node> ready = new ArrayDeque<>();
  private int unfinished;

  ReadyQueue(Graph graph, ToLongFunction<Job> duration) {
    this.graph = graph;
    this.duration = duration;
  }

  /** Adds the jobs that the files need. The waiter, if any, is ready again when they are made. */
  void want(Collection<Path> files, @Nullable Node waiter) {
    for (Path file : files) {
      Job job = graph.producer(file);
      if (job == null) {
        continue;
      }
      Node node = nodes.get(job);
      if (node == null) {
        node = new Node(job, nodes.size(), duration.applyAsLong(job));
        nodes.put(job, node);
        unfinished++;
        want(job.inputs(), node);
      }
      if (waiter != null && !node.finished) {
        node.consumers.add(waiter);
        waiter.awaited++;
      }
    }
    if (waiter != null && waiter.awaited == 0) {
      ready.add(waiter);
    }
  }

  @Nullable Node nextReady() {
    return ready.poll();
  }

  void finish(Node node) {
    node.finished = true;
    unfinished--;
    for (Node consumer : node.consumers) {
      if (--consumer.awaited == 0) {
        ready.add(consumer);
      }
    }
  }

  /** Compared by identity. */
  Set<Job> finishedJobs() {
    Set<Job> jobs = Collections.newSetFromMap(new IdentityHashMap<>(nodes.size()));
    for (Node node : nodes.values()) {
      if (node.finished) {
        jobs.add(node.job);
      }
    }
    return jobs;
  }

  int size() {
    return nodes.size();
  }

  int unfinished() {
    return unfinished;
  }
}
