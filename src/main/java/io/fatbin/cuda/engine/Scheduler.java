package io.fatbin.cuda.engine;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.engine.cache.ActionCache;
import io.fatbin.cuda.engine.exec.TaskOutcome;
import io.fatbin.cuda.engine.exec.TaskRunner;
import io.fatbin.cuda.engine.exec.Workers;
import io.fatbin.cuda.engine.graph.Batcher;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.DynamicJob;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Job;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.engine.graph.Task;
import io.fatbin.cuda.engine.remote.RemoteCache;
import io.fatbin.cuda.engine.state.ActionKey;
import io.fatbin.cuda.engine.state.BuildState;
import io.fatbin.cuda.engine.state.JobResult;
import io.fatbin.cuda.engine.state.UpToDateChecker;
import io.fatbin.cuda.fs.FileHashCache;
import io.fatbin.cuda.fs.Snapshot;
import io.fatbin.cuda.process.OrphanProcesses;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a graph's jobs once, in dependency order. A single thread checks each job that becomes
 * ready, and gives those that have to run to the workers, longest path first.
 */
final class Scheduler {
  private static final int SOURCE_BYTES_PER_MILLI = 50;

  /** For a file that a job has made, which brings no headers with it. */
  private static final int MADE_BYTES_PER_MILLI = 300;

  private final Graph graph;
  private final Workspace workspace;
  private final Round round;
  private final BuildState state;
  private final FileHashCache files;
  private final UpToDateChecker checker;
  private final ActionCache cache;
  private final TaskRunner taskRunner;
  private final Workers workers;
  private final Helpers helpers;
  private final Batches batches;
  private final @Nullable RemoteCache remote;
  private final Map<Node, ActionKey> toLookUp = new LinkedHashMap<>();
  private final ReadyQueue queue;
  private final Progress progress;
  private final RunQueue runnable = new RunQueue();
  private Set<Job> upToDate = Set.of();
  private boolean repeatable = true;

  Scheduler(
      Graph graph,
      Workspace workspace,
      Round round,
      BuildState state,
      FileHashCache files,
      Workers workers,
      @Nullable RemoteCache remote) {
    this.remote = remote;
    this.graph = graph;
    this.workspace = workspace;
    this.round = round;
    this.state = state;
    this.files = files;
    this.workers = workers;
    this.checker = new UpToDateChecker(state, files, round.id());
    Path directory = workspace.directory();
    this.cache = new ActionCache(workspace.cache(), directory, state, files, checker);
    this.taskRunner =
        new TaskRunner(
            workspace.executor(),
            directory,
            workspace.stateDirectory(),
            workspace.cache().root(),
            files,
            this::echo);
    this.helpers = new Helpers(workspace, round, files, cache, taskRunner, workers);
    this.batches = new Batches(taskRunner, workers);
    this.queue = new ReadyQueue(graph, this::expectedMillis);
    this.progress = new Progress(round.reporter());
  }

  /** Makes the wanted files. The jobs that are known to be up to date are not checked. */
  RunSummary run(Collection<Path> wanted, Set<Job> upToDate) throws IOException {
    this.upToDate = upToDate;
    queue.want(wanted, null);
    while (true) {
      checkReady();
      startWork();
      if (workers.busy().isEmpty()) {
        break;
      }
      workers.await();
      progress.tick(queue, workers.busy(), workers.lastEnded());
      if (round.watch() != null && round.watch().isOutdated()) {
        throw stopJobs();
      }
    }
    if (queue.unfinished() > 0 && !progress.failed()) {
      throw new BuildException(
          "The outputs of this module need each other in a circle. Check libraries in each"
              + " execution.");
    }
    return progress.summary();
  }

  /** Much work follows from a batch, so it goes first, once the jobs that may join it have. */
  private void startWork() throws IOException {
    batches.retain(progress::mayStart);
    while (workers.hasRoom() && !(runnable.isEmpty() && batches.isEmpty())) {
      if (batches.isEmpty()) {
        dispatch(runnable.remove());
      } else if (runnable.hasFastPath()) {
        dispatch(runnable.removeWithFastPath());
      } else {
        batches.startNext(runnable.isEmpty() ? workers.capacity() : 1);
      }
    }
  }

  /** What has ended by then is kept, so the next round need not repeat it. */
  private InputWatch.Outdated stopJobs() throws IOException {
    while (!workers.busy().isEmpty()) {
      OrphanProcesses.stop(workspace.stateDirectory());
      workers.await();
    }
    return new InputWatch.Outdated();
  }

  Set<Job> finishedJobs() {
    return queue.finishedJobs();
  }

  /** Whether every result of this run also holds for later builds. */
  boolean repeatable() {
    return repeatable;
  }

  /**
   * The time of a job that has never run is guessed from its first input, as far as that exists.
   */
  private long expectedMillis(Job job) {
    JobResult last = state.result(job);
    if (last != null) {
      return last.millis();
    }
    if (job.inputs().isEmpty()) {
      return 1;
    }
    Path input = job.inputs().getFirst();
    long size = workspace.directory().resolve(input).toFile().length();
    return 1
        + size / (graph.producer(input) == null ? SOURCE_BYTES_PER_MILLI : MADE_BYTES_PER_MILLI);
  }

  /** Checks the ready jobs. Those that miss here are sought in the remote cache together. */
  private void checkReady() throws IOException {
    while (true) {
      for (Node node = queue.nextReady();
          node != null && !progress.failed();
          node = queue.nextReady()) {
        check(node);
      }
      if (remote == null || toLookUp.isEmpty()) {
        return;
      }
      remote.fetch(List.copyOf(toLookUp.values()));
      for (Map.Entry<Node, ActionKey> each : toLookUp.entrySet()) {
        each.getKey().local = true;
        check(each.getKey(), each.getValue());
      }
      toLookUp.clear();
    }
  }

  private void check(Node node) throws IOException {
    if (upToDate.contains(node.job)) {
      skip(node);
    } else if (node.job instanceof Task task) {
      check(node, ActionKey.of(task, workspace.version(), files));
    } else if (node.expanded) {
      queue.finish(node);
    } else {
      node.expanded = true;
      try {
        ((DynamicJob) node.job).planner().expand(graph, file -> files.presence(file).isFile());
        queue.want(node.job.outputs(), node);
      } catch (BuildException e) {
        progress.ran(node.job.label(), String.valueOf(e.getMessage()), 1);
      }
    }
  }

  private void check(Node node, ActionKey action) throws IOException {
    Label label = node.job.label();
    JobResult last = state.result(node.job);
    Optional<String> reason = checker.staleness(action);
    if (reason.isEmpty()) {
      skip(node);
      return;
    }
    List<JobResult.OutputFile> formerOutputs = last == null ? List.of() : last.outputs();
    for (JobResult.OutputFile former : formerOutputs) {
      if (graph.producer(former.path()) == null) {
        Files.deleteIfExists(workspace.directory().resolve(former.path()));
      }
    }
    Optional<JobResult> restored = cache.restore(action);
    if (restored.isEmpty() && remote != null && !node.local) {
      toLookUp.put(node, action);
      return;
    }
    round.explain(label, reason.get() + (restored.isPresent() ? "; taken from the cache" : ""));
    if (restored.isPresent()) {
      progress.cached(label, restored.get().log());
      offer(action, restored.get());
      finish(node, restored.get());
      return;
    }
    // Its inputs are there now, and tell more than when the jobs before it were ordered.
    long priority = expectedMillis(node.job) + node.pathAfter();
    if (node.job instanceof Command command && command.fastPath() != null) {
      boolean again = last != null && last.commandDigest().equals(action.commandDigest());
      command
          .fastPath()
          .announce(again ? workspace.directory().resolve(command.outputs().getFirst()) : null);
      anticipate(node, priority - 1);
    }
    runnable.add(new Pending(node, action, priority, List.of(), workers.lastEnded()));
  }

  /** The consumers of a job that runs will probably run too, so their helpers start early. */
  private void anticipate(Node node, long priority) {
    for (Node later : node.consumers) {
      if (!later.anticipated) {
        later.anticipated = true;
        if (later.job instanceof Command command && command.fastPath() != null) {
          runnable.add(new Pending(later, null, priority, List.of(), workers.lastEnded()));
        } else {
          anticipate(later, priority);
        }
      }
    }
  }

  private void dispatch(Pending pending) throws IOException {
    if (!progress.mayStart(pending.node().job.label())) {
      return;
    }
    FastPath fastPath = pending.fastPath();
    FastPath.Decision decision =
        fastPath == null ? new FastPath.Plain() : fastPath.next(pending.answers().iterator());
    if (decision instanceof FastPath.NeedsHelper request) {
      helpers.request(
          request,
          pending.node().job.label(),
          pending.cause(),
          (output, cause) -> runnable.add(pending.answered(output, cause)));
    } else if (pending.action() != null) {
      if (fastPath != null && round.explain()) {
        explainFastPath(pending.node().job.label(), fastPath.explanation());
      }
      startOrBatch(pending, pending.action(), decision);
    }
  }

  private void startOrBatch(Pending pending, ActionKey action, FastPath.Decision decision) {
    if (decision instanceof FastPath.Batchable(FastPath.Shortened way, Batcher batcher)) {
      Consumer<FastPath.Shortened> start = left -> start(pending, action, left);
      // Other machines take single commands.
      if (workspace.executor().remoteSlots() > 0) {
        start.accept(way);
      } else {
        batches.add(batcher, new Batches.Member((Command) action.task(), way, start));
      }
    } else {
      start(pending, action, decision);
    }
  }

  private void start(Pending pending, ActionKey action, FastPath.Decision decision) {
    Node node = pending.node();
    Label label = node.job.label();
    Optional<Snapshot> unshadowed =
        decision instanceof FastPath.Shortened way
            ? cache.unshadowed(way, workspace.version())
            : Optional.empty();
    workers.start(
        label,
        pending.cause(),
        () -> {
          TaskOutcome fast =
              unshadowed.isPresent()
                  ? taskRunner.runShortened(action, (FastPath.Shortened) decision, unshadowed.get())
                  : null;
          TaskOutcome execution =
              fast != null && fast.exitCode() == 0
                  ? fast
                  : taskRunner.run(action, null, checker.lastDiscovered(action));
          JobResult result = execution.exitCode() == 0 ? record(action, execution) : null;
          return () -> {
            if (fast != null && fast.exitCode() != 0) {
              explainFastPath(label, "ran a second time, plainly: " + fast.log().strip());
            }
            String place = workspace.executor().placeOf(label);
            explainFastPath(label, place.isEmpty() ? "" : "ran on " + place);
            progress.ran(label, execution.log(), execution.exitCode());
            repeatable &= execution.repeatable();
            if (result != null) {
              node.consumers.forEach(consumer -> consumer.local = true);
              offer(action, result);
              finish(node, result);
            }
          };
        },
        error -> {
          repeatable = false;
          progress.ran(label, "error: " + error, 1);
        });
  }

  /** Called from the workers. */
  private JobResult record(ActionKey action, TaskOutcome execution) throws IOException {
    JobResult result = execution.result(action, workspace.directory(), round.id());
    state.put(result, action.declared(), execution.discovered());
    result.outputs().forEach(output -> files.produced(output.path(), output.digest()));
    cache.store(action, result, execution.discovered());
    return result;
  }

  private void offer(ActionKey action, JobResult result) {
    if (remote != null) {
      remote.offer(action, result);
    }
  }

  private void skip(Node node) {
    JobResult last = requireNonNull(state.result(node.job));
    progress.upToDate(node.job.label(), last.log());
    finish(node, last);
  }

  private void finish(Node node, JobResult result) {
    repeatable &= result.round().isEmpty();
    queue.finish(node);
  }

  private void explainFastPath(Label label, String text) {
    if (round.explain() && !text.isEmpty()) {
      round.reporter().info("  " + label + " " + text);
    }
  }

  private void echo(Command.Call call) {
    if (round.verbose()) {
      round.reporter().info(call.quoted());
    }
  }
}
