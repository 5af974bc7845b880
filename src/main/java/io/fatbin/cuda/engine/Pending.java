package io.fatbin.cuda.engine;

import io.fatbin.cuda.engine.exec.Trace;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.engine.state.ActionKey;
import io.fatbin.cuda.support.Lists;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job that waits for a worker or for a helper.
 *
 * @param action null if the job is not ready, and only its helpers are being made
 * @param answers what its fast path has been told
 * @param cause the work for which it has waited last
 */
record Pending(
    Node node,
    @Nullable ActionKey action,
    long priority,
    List<Optional<HelperOutput>> answers,
    Trace.@Nullable Span cause) {
  @Nullable FastPath fastPath() {
    return node.job instanceof Command command ? command.fastPath() : null;
  }

  Pending answered(Optional<HelperOutput> output, Trace.@Nullable Span after) {
    return new Pending(node, action, priority, Lists.concat(answers, List.of(output)), after);
  }
}
