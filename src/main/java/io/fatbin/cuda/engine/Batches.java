package io.fatbin.cuda.engine;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.engine.exec.TaskRunner;
import io.fatbin.cuda.engine.exec.Workers;
import io.fatbin.cuda.engine.graph.Batcher;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.Label;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Collects the commands that one run of a program can do together. They wait until their batch is
 * full, or no job that could join it is left to start. If a batch fails, each of its commands runs
 * alone.
 */
final class Batches {
  private static final int FULL = 16;

  /**
   * A command that has to run.
   *
   * @param start starts its job, with the way that is left to go
   */
  record Member(Command command, FastPath.Shortened way, Consumer<FastPath.Shortened> start) {}

  private final Map<Batcher, List<Member>> waiting = new LinkedHashMap<>();
  private final TaskRunner taskRunner;
  private final Workers workers;

  Batches(TaskRunner taskRunner, Workers workers) {
    this.taskRunner = taskRunner;
    this.workers = workers;
  }

  /** Adds a command, while a worker is free. */
  void add(Batcher batcher, Member member) {
    List<Member> members = waiting.computeIfAbsent(batcher, _ -> new ArrayList<>());
    members.add(member);
    if (members.size() == FULL) {
      start(batcher, FULL);
    }
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Drops the commands that may no longer start. */
  void retain(Predicate<Label> mayStart) {
    waiting
        .values()
        .forEach(members -> members.removeIf(each -> !mayStart.test(each.command().label())));
    waiting.values().removeIf(List::isEmpty);
  }

  /** Starts a batch with no more than its share, if so many workers have nothing else to do. */
  void startNext(int sharing) {
    int count = waiting.values().stream().mapToInt(List::size).sum();
    start(waiting.keySet().iterator().next(), Math.ceilDiv(count, sharing));
  }

  private void start(Batcher batcher, int most) {
    List<Member> all = requireNonNull(waiting.remove(batcher));
    List<Member> members = all.subList(0, Math.min(most, all.size()));
    if (members.size() < all.size()) {
      waiting.put(batcher, new ArrayList<>(all.subList(most, all.size())));
    }
    if (members.size() == 1) {
      startAlone(members);
    } else {
      Label label =
          new Label(
              "batch", members.size() + " jobs", members.getFirst().command().label().variant());
      workers.start(
          label, workers.lastEnded(), () -> run(batcher, members), _ -> startAlone(members));
    }
  }

  /** Called from the workers. Returns what the scheduler's thread is to do next. */
  private Runnable run(Batcher batcher, List<Member> members) throws IOException {
    List<Command> commands =
        members.stream().map(each -> each.way().shorten().apply(each.command())).toList();
    List<String> outputs = taskRunner.runBatch(batcher, commands);
    if (outputs.isEmpty()) {
      return () -> startAlone(members);
    }
    return () -> {
      for (int i = 0; i < members.size(); i++) {
        Member member = members.get(i);
        member.start().accept(member.way().to(commands.get(i).withResult(outputs.get(i))));
      }
    };
  }

  private static void startAlone(List<Member> members) {
    members.forEach(member -> member.start().accept(member.way()));
  }
}
