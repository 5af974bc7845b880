package io.fatbin.cuda.engine;

import io.fatbin.cuda.engine.graph.Job;
import java.util.ArrayList;
import java.util.List;

/** The scheduler's state for one job in one run. Only the scheduler's thread touches it. */
final class Node {
  final Job job;
  final int order;
  final List<Node> consumers = new ArrayList<>();

  int awaited;
  boolean finished;
  boolean expanded;
  boolean anticipated;

  /** Whether the remote cache has been asked, or cannot know the result of a job that ran here. */
  boolean local;

  private final long millis;
  private long path = -1;

  Node(Job job, int order, long millis) {
    this.job = job;
    this.order = order;
    this.millis = millis;
  }

  /** The expected time from this job's start to the end of the last job that waits for it. */
  private long longestPath() {
    if (path < 0) {
      path = millis + pathAfter();
    }
    return path;
  }

  /** The same from this job's end. */
  long pathAfter() {
    long rest = 0;
    for (Node consumer : consumers) {
      rest = Math.max(rest, consumer.longestPath());
    }
    return rest;
  }
}
