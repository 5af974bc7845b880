package io.fatbin.cuda.engine;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Reporter;
import io.fatbin.cuda.model.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One run of a graph. A single thread checks each job that becomes ready, and gives those that have
 * to run to the workers, longest path first.
 */
final class Scheduler {
  /**
   * A job that waits for a worker or for a helper.
   *
   * @param attempt null if the job is not ready, and only its helpers are being made
   * @param answers what its shortcut has been told
   * @param cause the work for which it has waited last
   */
  private record Pending(
      Node node,
      Memo.@Nullable Attempt attempt,
      long priority,
      List<Optional<Aid>> answers,
      Trace.@Nullable Span cause) {}

  private final Graph graph;
  private final Workspace workspace;
  private final Settings settings;
  private final Reporter reporter;
  private final BuildState state;
  private final FileFacts files;
  private final Memo memo;
  private final Performer performer;
  private final Workers workers;
  private final @Nullable RemoteCache remote;
  private final Map<Node, Memo.Attempt> toLookUp = new LinkedHashMap<>();
  private final Agenda agenda;
  private final Progress progress;
  private final Queue<Pending> runnable =
      new PriorityQueue<>(
          Comparator.comparingLong((Pending pending) -> -pending.priority())
              .thenComparingInt(pending -> pending.node().order));

  /** By a helper's key: its result, once known, and the jobs that wait for it until then. */
  private final Map<String, Optional<Aid>> aids = new HashMap<>();

  private final Map<String, List<Pending>> parked = new HashMap<>();

  private boolean repeatable = true;

  Scheduler(
      Graph graph,
      Workspace workspace,
      Settings settings,
      Reporter reporter,
      BuildState state,
      FileFacts files,
      Workers workers,
      @Nullable RemoteCache remote) {
    this.remote = remote;
    this.graph = graph;
    this.workspace = workspace;
    this.settings = settings;
    this.reporter = reporter;
    this.state = state;
    this.files = files;
    this.workers = workers;
    this.memo = new Memo(workspace, state, files);
    this.performer = new Performer(workspace, files, memo, this::echo);
    this.agenda = new Agenda(graph, this::expectedMillis);
    this.progress = new Progress(reporter);
  }

  Summary run(Collection<Path> wanted) throws IOException {
    agenda.want(wanted, null);
    while (true) {
      checkReady();
      while (workers.hasRoom() && !runnable.isEmpty()) {
        dispatch(runnable.remove());
      }
      if (workers.busy().isEmpty()) {
        break;
      }
      workers.await();
      progress.tick(agenda, workers.busy());
    }
    if (agenda.unfinished() > 0 && !progress.failed()) {
      throw new BuildException(
          "The outputs of this module need each other in a circle. Check libraries in each"
              + " execution.");
    }
    return progress.summary();
  }

  /** Whether every result of this run also holds for later builds. */
  boolean repeatable() {
    return repeatable;
  }

  /**
   * A job that has never run is taken to cost a millisecond for each 50 bytes of its first input.
   */
  private long expectedMillis(Job job) {
    Outcome last = state.outcome(job);
    if (last != null) {
      return last.millis();
    }
    return job.inputs().isEmpty()
        ? 1
        : 1 + workspace.directory().resolve(job.inputs().get(0)).toFile().length() / 50;
  }

  /**
   * Checks the jobs that are ready. Those that miss here are sought in the remote cache together.
   */
  private void checkReady() throws IOException {
    while (true) {
      for (Node node = agenda.nextReady();
          node != null && !progress.failed();
          node = agenda.nextReady()) {
        check(node);
      }
      if (remote == null || toLookUp.isEmpty()) {
        return;
      }
      remote.fetch(List.copyOf(toLookUp.values()));
      for (Map.Entry<Node, Memo.Attempt> each : toLookUp.entrySet()) {
        each.getKey().local = true;
        check(each.getKey(), each.getValue());
      }
      toLookUp.clear();
    }
  }

  private void check(Node node) throws IOException {
    if (node.job instanceof Task task) {
      check(node, memo.describe(task));
    } else if (node.expanded) {
      agenda.finish(node);
    } else {
      node.expanded = true;
      try {
        ((Expansion) node.job).planner().expand(graph, file -> files.presence(file).isFile());
        agenda.want(node.job.outputs(), node);
      } catch (BuildException e) {
        progress.ran(node.job.label(), String.valueOf(e.getMessage()), 1);
      }
    }
  }

  private void check(Node node, Memo.Attempt attempt) throws IOException {
    Label label = node.job.label();
    Outcome last = state.outcome(node.job);
    Optional<String> reason = memo.staleness(attempt);
    if (reason.isEmpty()) {
      progress.upToDate(label, requireNonNull(last).log());
      finish(node, last);
      return;
    }
    memo.deleteFormerOutputs(attempt.task(), graph);
    Optional<Outcome> restored = memo.restore(attempt);
    if (restored.isEmpty() && remote != null && !node.local) {
      toLookUp.put(node, attempt);
      return;
    }
    explain(label, reason.get() + (restored.isPresent() ? "; taken from the cache" : ""));
    if (restored.isPresent()) {
      progress.cached(label, restored.get().log());
      offer(attempt, restored.get());
      finish(node, restored.get());
      return;
    }
    if (node.job instanceof Command command && command.shortcut() != null) {
      command.shortcut().announce(last != null && last.recipe().equals(attempt.recipe()));
      anticipate(node, node.longestPath() - 1);
    }
    runnable.add(
        new Pending(node, attempt, node.longestPath(), new ArrayList<>(), workers.lastEnded()));
  }

  /**
   * What follows a job that runs will probably run too, so its helpers need not wait for its turn.
   */
  private void anticipate(Node node, long priority) {
    for (Node later : node.consumers) {
      if (!later.anticipated) {
        later.anticipated = true;
        if (later.job instanceof Command command && command.shortcut() != null) {
          runnable.add(new Pending(later, null, priority, new ArrayList<>(), workers.lastEnded()));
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
    Shortcut shortcut = pending.node().job instanceof Command command ? command.shortcut() : null;
    Shortcut.Move move = shortcut == null ? new Shortcut.Plain() : shortcut.next(pending.answers());
    if (move instanceof Shortcut.Ask ask) {
      ask(pending, ask);
    } else if (pending.attempt() != null) {
      start(pending, pending.attempt(), move);
    }
  }

  private void start(Pending pending, Memo.Attempt attempt, Shortcut.Move move) {
    Node node = pending.node();
    Label label = node.job.label();
    Optional<Snapshot> unrivalled =
        move instanceof Shortcut.Take take ? memo.unrivalled(take) : Optional.empty();
    workers.start(
        label,
        pending.cause(),
        () -> {
          Performer.Done done =
              unrivalled.isPresent()
                  ? performer.perform(attempt, (Shortcut.Take) move, unrivalled.get())
                  : performer.perform(attempt, attempt.task(), null);
          Outcome outcome = done.exitCode() == 0 ? memo.record(attempt, done) : null;
          return () -> {
            progress.ran(label, done.log(), done.exitCode());
            repeatable &= done.repeatable();
            if (outcome != null) {
              node.consumers.forEach(consumer -> consumer.local = true);
              offer(attempt, outcome);
              finish(node, outcome);
            }
          };
        },
        error -> {
          repeatable = false;
          progress.ran(label, "error: " + error, 1);
        });
  }

  private void ask(Pending pending, Shortcut.Ask ask) {
    Memo.Attempt attempt = memo.describe(ask.helper());
    String key = attempt.key();
    if (parked.containsKey(key)) {
      parked.get(key).add(pending);
      return;
    }
    Optional<Aid> known = aids.containsKey(key) ? aids.get(key) : memo.findAid(attempt);
    if (known.isPresent() || aids.containsKey(key)) {
      aids.put(key, known);
      answer(pending, known);
    } else if (!ask.make()) {
      answer(pending, Optional.empty());
    } else {
      parked.put(key, new ArrayList<>(List.of(pending)));
      explain(ask.helper().label(), "it speeds up " + pending.node().job.label());
      workers.start(
          ask.helper().label(),
          pending.cause(),
          () -> {
            Performer.Done done = performer.perform(attempt, ask.helper(), ask.base());
            Optional<Aid> aid =
                done.exitCode() == 0 ? memo.recordAid(attempt, done) : Optional.empty();
            return () -> {
              if (aid.isEmpty()) {
                explain(ask.helper().label(), "its result is not used\n" + done.log().strip());
              }
              release(key, aid);
            };
          },
          error -> release(key, Optional.empty()));
    }
  }

  private void release(String key, Optional<Aid> aid) {
    aids.put(key, aid);
    for (Pending pending : requireNonNull(parked.remove(key))) {
      answer(
          new Pending(
              pending.node(),
              pending.attempt(),
              pending.priority(),
              pending.answers(),
              workers.lastEnded()),
          aid);
    }
  }

  private void answer(Pending pending, Optional<Aid> aid) {
    pending.answers().add(aid);
    runnable.add(pending);
  }

  private void offer(Memo.Attempt attempt, Outcome outcome) {
    if (remote != null) {
      remote.offer(attempt, outcome);
    }
  }

  private void finish(Node node, Outcome outcome) {
    repeatable &= outcome.session().isEmpty();
    agenda.finish(node);
  }

  private void explain(Label label, String reason) {
    if (settings.explain()) {
      reporter.info(label + ": " + reason);
    }
  }

  private void echo(Command.Call call) {
    if (settings.verbose()) {
      reporter.info(call.quoted());
    }
  }
}
