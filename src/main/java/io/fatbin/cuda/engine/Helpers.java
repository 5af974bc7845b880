package io.fatbin.cuda.engine;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.engine.cache.ActionCache;
import io.fatbin.cuda.engine.exec.TaskOutcome;
import io.fatbin.cuda.engine.exec.TaskRunner;
import io.fatbin.cuda.engine.exec.Trace;
import io.fatbin.cuda.engine.exec.Workers;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.state.ActionKey;
import io.fatbin.cuda.engine.state.JobResult;
import io.fatbin.cuda.fs.FileHashCache;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gets the outputs of the helpers that fast paths ask for. Each helper runs once at most. */
final class Helpers {
  /** Is called on the scheduler's thread. */
  @FunctionalInterface
  interface Waiter {
    /** Takes the helper's output, if it has one, and the work for which it has waited last. */
    void answer(Optional<HelperOutput> output, Trace.@Nullable Span cause);
  }

  private final Workspace workspace;
  private final Round round;
  private final FileHashCache files;
  private final ActionCache cache;
  private final TaskRunner taskRunner;
  private final Workers workers;

  /** By a helper's key: its result, once known, and who waits for it until then. */
  private final Map<String, Optional<HelperOutput>> outputs = new HashMap<>();

  private final Map<String, List<Waiter>> waiters = new HashMap<>();

  Helpers(
      Workspace workspace,
      Round round,
      FileHashCache files,
      ActionCache cache,
      TaskRunner taskRunner,
      Workers workers) {
    this.workspace = workspace;
    this.round = round;
    this.files = files;
    this.cache = cache;
    this.taskRunner = taskRunner;
    this.workers = workers;
  }

  /** Answers a job's request now, or once the helper has run. */
  void request(FastPath.NeedsHelper request, Label job, Trace.@Nullable Span cause, Waiter waiter) {
    ActionKey action = ActionKey.of(request.helper(), workspace.version(), files);
    String key = action.key();
    if (waiters.containsKey(key)) {
      waiters.get(key).add(waiter);
      return;
    }
    Optional<HelperOutput> known =
        outputs.containsKey(key) ? outputs.get(key) : cache.findHelperOutput(action);
    if (known.isPresent() || outputs.containsKey(key)) {
      outputs.put(key, known);
      waiter.answer(known, cause);
    } else if (!request.make()) {
      waiter.answer(Optional.empty(), cause);
    } else {
      waiters.put(key, new ArrayList<>(List.of(waiter)));
      Label label = request.helper().label();
      round.explain(label, "it speeds up " + job);
      workers.start(label, cause, () -> run(action, request), _ -> release(key, Optional.empty()));
    }
  }

  /** Called from the workers. Returns what the scheduler's thread is to do next. */
  private Runnable run(ActionKey action, FastPath.NeedsHelper request) throws IOException {
    TaskOutcome execution = taskRunner.run(action, request.base(), List.of());
    if (execution.exitCode() == 0) {
      request.patch().apply(workspace.directory().resolve(request.helper().outputs().getFirst()));
      JobResult result = execution.result(action, workspace.directory(), round.id());
      Optional<HelperOutput> made = cache.storeHelperOutput(action, result, execution.discovered());
      if (made.isPresent()) {
        return () -> release(action.key(), made);
      }
    }
    return () -> {
      round.explain(action.task().label(), "its result is not used\n" + execution.log().strip());
      release(action.key(), Optional.empty());
    };
  }

  private void release(String key, Optional<HelperOutput> output) {
    outputs.put(key, output);
    requireNonNull(waiters.remove(key))
        .forEach(waiter -> waiter.answer(output, workers.lastEnded()));
  }
}
