package io.fatbin.cuda.engine.slurm;

import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Interrupts;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A module's view of an allocation's nodes: it checks them, and runs programs on those that work.
 */
final class Nodes {
  private static final int TRIES = 4;
  private static final int KILLED = 128 + 9;
  private static final int TERMINATED = 128 + 15;

  private final Allocation allocation;
  private final Steps steps;
  private final NodeCheck check;
  private final List<Path> sharedFolders;
  private final String name;
  private final AtomicInteger count = new AtomicInteger();
  private final Set<String> unreachable = ConcurrentHashMap.newKeySet();
  private final Set<Path> prepared = ConcurrentHashMap.newKeySet();
  private boolean opened;

  /** The folders are the module's state folder, whose lock the build holds, and the cache. */
  Nodes(Allocation allocation, Path state, Path cache) {
    this.allocation = allocation;
    this.steps = new Steps(allocation.programs());
    this.check = new NodeCheck(steps);
    this.sharedFolders = List.of(state, cache);
    this.name = "cuda-" + new Digest().add(state.toString()).finish().substring(0, 8) + "-";
  }

  /** Checks that every node has some tools, and sees the latest files below some folders. */
  void prepare(Set<Path> tools, Set<Path> roots) throws IOException {
    if (prepared.containsAll(tools) && prepared.containsAll(roots)) {
      return;
    }
    synchronized (this) {
      Allocation.Job job = allocation.job();
      List<Path> tokens = opened ? List.of() : open(job);
      List<Path> newRoots = roots.stream().filter(root -> !prepared.contains(root)).toList();
      try {
        onEach(
            job,
            node ->
                check.compare(job.id(), node, Lists.concat(tokens, tools))
                    && (newRoots.isEmpty() || check.refresh(job.id(), node, newRoots)));
      } finally {
        tokens.forEach(token -> token.toFile().delete());
      }
      opened = true;
      prepared.addAll(Lists.concat(tools, roots));
    }
  }

  /** Stops the steps of a killed build, and writes files that only a shared folder can show. */
  private List<Path> open(Allocation.Job job) throws IOException {
    steps.cancel(job.id(), name);
    List<Path> tokens = new ArrayList<>();
    for (Path folder : sharedFolders) {
      tokens.add(Files.createTempFile(Files.createDirectories(folder), "slurm-check-", ""));
    }
    return tokens;
  }

  /** Work on one node, which tells whether the node could be reached. */
  private interface Visit {
    boolean to(String node) throws IOException;
  }

  private void onEach(Allocation.Job job, Visit visit) throws IOException {
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      Map<String, Future<Boolean>> visits = new TreeMap<>();
      job.nodes().stream()
          .filter(node -> !unreachable.contains(node))
          .forEach(node -> visits.put(node, threads.submit(() -> visit.to(node))));
      for (Map.Entry<String, Future<Boolean>> each : visits.entrySet()) {
        if (!each.getValue().get()) {
          allocation.requireRunning(job.id());
          leaveOut(each.getKey());
        }
      }
    } catch (InterruptedException e) {
      throw Interrupts.asIoException(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof BuildException refusal) {
        throw refusal;
      }
      throw new IOException("A node could not be checked", e);
    }
  }

  private void leaveOut(String node) {
    if (unreachable.add(node)) {
      allocation.reporter().warn("The node " + node + " cannot be reached, and is left out.");
    }
  }

  /** Runs a program in a step, and again elsewhere if that step is lost. */
  Steps.Result run(Label label, List<String> line, Path directory, Set<Path> folders)
      throws IOException {
    Allocation.Job job = allocation.job();
    String avoided = "";
    for (int tries = 1; ; tries++) {
      String step = name + count.incrementAndGet() + ".";
      Steps.Result result =
          steps.run(
              Lists.concat(Steps.within(job.id(), "--job-name=" + step), excluding(job, avoided)),
              line,
              directory,
              folders,
              "");
      int code = result.exit().code();
      if (!result.lost() && code != KILLED && code != TERMINATED) {
        return result;
      }
      allocation.requireRunning(job.id());
      steps.cancel(job.id(), step);
      avoided = result.node();
      if (!avoided.isEmpty()
          && !check.refresh(job.id(), avoided, List.of(sharedFolders.getFirst()))) {
        leaveOut(avoided);
      }
      if (tries == TRIES) {
        throw new BuildException(
            "Slurm has lost the step to %s %s times. The last time, srun said:\n%s",
            label, TRIES, result.exit().err().strip());
      }
      allocation
          .reporter()
          .info(
              "The step to "
                  + label
                  + " was lost"
                  + (avoided.isEmpty() ? "" : " on " + avoided)
                  + "; it runs again.");
    }
  }

  private List<String> excluding(Allocation.Job job, String avoided) {
    Set<String> nodes = new TreeSet<>(unreachable);
    if (nodes.containsAll(job.nodes())) {
      throw new BuildException(
          "No node of the Slurm job %s can be reached: %s.", job.id(), Lists.join(nodes));
    }
    if (!avoided.isEmpty() && nodes.size() + 1 < job.nodes().size()) {
      nodes.add(avoided);
    }
    return nodes.isEmpty() ? List.of() : List.of("--exclude=" + String.join(",", nodes));
  }

  /** Fails if a file that a program has read differs on its node. False if that is not known. */
  boolean hasSame(String node, List<Path> files) throws IOException {
    return check.compare(allocation.job().id(), node, files);
  }
}
