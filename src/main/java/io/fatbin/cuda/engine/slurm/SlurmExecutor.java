package io.fatbin.cuda.engine.slurm;

import io.fatbin.cuda.engine.exec.Executor;
import io.fatbin.cuda.engine.exec.JobSlots;
import io.fatbin.cuda.engine.exec.LocalExecutor;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Interrupts;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs long commands as steps of a Slurm allocation, and the others on this machine. */
public final class SlurmExecutor implements Executor {
  /** About what it takes to start and end a step. */
  private static final long STEP_MILLIS = 100;

  private final Allocation allocation;
  private final Path state;
  private final Path cache;
  private final JobSlots localSlots;
  private final Predicate<Command> portable;
  private final Executor local = new LocalExecutor(new LocalProcesses());
  private final Map<String, LongSummaryStatistics> durations = new HashMap<>();
  private final Map<String, String> places = new ConcurrentHashMap<>();
  private volatile Nodes nodes;
  private volatile @Nullable BuildException failure;

  /**
   * Creates a module's executor.
   *
   * @param portable whether a command may run on another machine
   */
  public SlurmExecutor(
      Allocation allocation,
      Path state,
      Path cache,
      JobSlots localSlots,
      Predicate<Command> portable) {
    this.allocation = allocation;
    this.state = state;
    this.cache = cache;
    this.localSlots = localSlots;
    this.portable = portable;
    this.nodes = new Nodes(allocation, state, cache);
  }

  @Override
  public void startRun() {
    failure = null;
    places.clear();
    nodes = new Nodes(allocation, state, cache);
  }

  @Override
  public int remoteSlots() {
    return allocation.size();
  }

  @Override
  public String placeOf(Label label) {
    return places.getOrDefault(label.toString(), "");
  }

  @Override
  public ProcessRunner.Exit execute(
      Command command,
      Path directory,
      Map<String, String> environment,
      Consumer<Command.Call> onStart)
      throws IOException {
    String kind =
        command.label().verb()
            + command.calls().size()
            + command.calls().getFirst().tool().executable();
    String complaint = "";
    if (portable.test(command) && !isShort(kind) && !needsThisMachine(command, directory)) {
      ProcessRunner.Exit exit = executeThere(command, directory, kind, onStart);
      if (exit.succeeded()) {
        return exit;
      }
      complaint =
          command.label()
              + " failed on "
              + places.remove(command.label().toString())
              + ", but not on this machine:\n"
              + exit.err().strip();
    }
    ProcessRunner.Exit exit = executeHere(command, directory, environment, kind, onStart);
    if (exit.succeeded() && !complaint.isEmpty()) {
      allocation.reporter().warn(complaint);
    }
    return exit;
  }

  private ProcessRunner.Exit executeHere(
      Command command,
      Path directory,
      Map<String, String> environment,
      String kind,
      Consumer<Command.Call> onStart)
      throws IOException {
    try {
      localSlots.acquire();
    } catch (InterruptedException e) {
      throw Interrupts.asIoException(e);
    }
    long started = System.currentTimeMillis();
    try {
      return local.execute(command, directory, environment, onStart);
    } finally {
      localSlots.release();
      record(kind, System.currentTimeMillis() - started);
    }
  }

  private ProcessRunner.Exit executeThere(
      Command command, Path directory, String kind, Consumer<Command.Call> onStart)
      throws IOException {
    Semaphore permits = prepare(command, directory);
    Set<Path> folders = foldersOf(command, directory);
    Set<String> used = new HashSet<>();
    ProcessRunner steps =
        (line, _, variables) -> {
          Steps.Result result =
              nodes.run(command.label(), isolated(line, variables), directory, folders);
          used.add(result.node());
          places.put(command.label().toString(), result.node());
          Steps.refresh(folders);
          return result.exit();
        };
    ProcessRunner.Exit exit;
    permits.acquireUninterruptibly();
    try {
      long started = System.currentTimeMillis();
      exit = new LocalExecutor(steps).execute(command, directory, Map.of(), onStart);
      record(kind, System.currentTimeMillis() - started - command.calls().size() * STEP_MILLIS);
    } finally {
      permits.release();
    }
    if (exit.succeeded() && command.dependencies() != null) {
      List<Path> installed =
          command.dependencies().read(exit.out(), Set.of()).read().stream()
              .filter(file ->
                  file.isAbsolute() && !file.startsWith(directory) && !file.startsWith(cache))
              .toList();
      for (String node : used) {
        if (!nodes.hasSame(node, installed)) {
          return new ProcessRunner.Exit(
              1, "", "The node was lost before its headers could be checked.");
        }
      }
    }
    return exit;
  }

  /** A failure is kept, so that no other job waits in the queue again. */
  private Semaphore prepare(Command command, Path directory) throws IOException {
    Set<Path> tools = new HashSet<>();
    Set<Path> roots = new HashSet<>(Set.of(directory));
    for (Command.Call call : command.calls()) {
      tools.add(call.tool().executable());
      call.arguments().stream()
          .filter(word -> word.startsWith("-I.."))
          .forEach(word -> roots.add(directory.resolve(word.substring(2)).normalize()));
    }
    synchronized (this) {
      if (failure != null) {
        throw failure;
      }
      try {
        nodes.prepare(tools, roots);
        return allocation.job().permits();
      } catch (BuildException e) {
        failure = e;
        throw e;
      }
    }
  }

  private Set<Path> foldersOf(Command command, Path directory) {
    List<Path> files =
        Lists.concat(
            command.inputs(), command.outputs(), command.scratch(), command.texts().keySet());
    for (Command.Call call : command.calls()) {
      call.arguments().stream()
          .filter(word -> word.startsWith(cache + "/"))
          .map(Path::of)
          .forEach(files::add);
    }
    return files.stream()
        .map(file -> directory.resolve(file).resolveSibling(""))
        .collect(Collectors.toSet());
  }

  /** The environment that the program would have here, but for the node's own temporary folder. */
  private static List<String> isolated(List<String> line, Map<String, String> variables) {
    Map<String, String> all = new TreeMap<>(Map.of("LC_ALL", "C"));
    Stream.of("PATH", "HOME")
        .forEach(name -> all.put(name, System.getenv().getOrDefault(name, "")));
    all.putAll(variables);
    all.values().removeIf(String::isEmpty);
    return Lists.concat(
        List.of("/usr/bin/env", "-i"),
        all.entrySet().stream().map(Object::toString).toList(),
        line);
  }

  /**
   * A flag may stand for this machine's processor, and env takes a path with "=" for a variable.
   */
  private static boolean needsThisMachine(Command command, Path directory) {
    return command.calls().stream()
        .anyMatch(call ->
            call.tool().executable().toString().contains("=")
                || ResponseFiles.expand(call.arguments(), directory).stream()
                    .anyMatch(word -> word.matches("-m\\w+=native.*")));
  }

  private boolean isShort(String kind) {
    synchronized (durations) {
      LongSummaryStatistics earlier = durations.get(kind);
      return earlier != null && earlier.getAverage() < STEP_MILLIS;
    }
  }

  private void record(String kind, long millis) {
    synchronized (durations) {
      durations.computeIfAbsent(kind, _ -> new LongSummaryStatistics()).accept(millis);
    }
  }
}
