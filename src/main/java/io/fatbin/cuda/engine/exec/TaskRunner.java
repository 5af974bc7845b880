package io.fatbin.cuda.engine.exec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.graph.Batcher;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.DependencyParser;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Task;
import io.fatbin.cuda.engine.state.ActionKey;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.FileHashCache;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.fs.PathResolution;
import io.fatbin.cuda.fs.Snapshot;
import io.fatbin.cuda.process.OrphanProcesses;
import io.fatbin.cuda.process.OutputExcerpt;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one task so that its outputs are whole or absent, and finds what it depended on.
 *
 * @param cache the cache's folder, which the build itself changes
 * @param onStart is told of each program
 */
public record TaskRunner(
    Executor executor,
    Path directory,
    Path stateDirectory,
    Path cache,
    FileHashCache files,
    Consumer<Command.Call> onStart) {
  /**
   * Runs a command by its fast path.
   *
   * @param unshadowed the negative dependencies that the fast path adds
   * @return a failure also if its output is in doubt. The plain command must then run
   */
  public TaskOutcome runShortened(ActionKey action, FastPath.Shortened way, Snapshot unshadowed)
      throws IOException {
    TaskOutcome run;
    try {
      run = run(action, way.shorten().apply((Command) action.task()), way, List.of());
    } catch (UncheckedIOException _) {
      return TaskOutcome.failed("a file has left the cache");
    } catch (BuildException failedCheck) {
      return TaskOutcome.failed(String.valueOf(failedCheck.getMessage()));
    }
    if (run.exitCode() != 0) {
      return run;
    }
    List<Snapshot> discovered = Lists.concat(run.discovered(), List.of(unshadowed));
    String log = way.plainLog().apply(run.log());
    return new TaskOutcome(0, log, discovered, run.repeatable(), run.millis());
  }

  /**
   * Runs a task as it is.
   *
   * @param base what the task reads in place of some of its inputs
   * @param earlier what it was found to depend on when it last ran, which saves work if that holds
   */
  public TaskOutcome run(ActionKey action, @Nullable HelperOutput base, List<Snapshot> earlier)
      throws IOException {
    return run(action, action.task(), FastPath.Shortened.unchanged(base), earlier);
  }

  private TaskOutcome run(
      ActionKey action, Task task, FastPath.Shortened way, List<Snapshot> earlier)
      throws IOException {
    List<Path> partials = new ArrayList<>();
    for (Path output : task.outputs()) {
      partials.add(AtomicFiles.clearPartial(directory.resolve(output)));
      directory.resolve(output).toFile().delete();
    }
    String before = stampsOfInputs(action);
    try {
      TaskOutcome run =
          task instanceof Command command
              ? run(command, way, earlier)
              : run((JavaTask) task, partials);
      if (run.exitCode() != 0) {
        return run;
      }
      for (int i = 0; i < partials.size(); i++) {
        if (!Files.exists(partials.get(i))) {
          return TaskOutcome.failed(
              run.log() + "\nerror: it did not write " + task.outputs().get(i));
        }
      }
      String doubt = way.doubt().apply(partials.getFirst());
      if (!doubt.isEmpty()) {
        return TaskOutcome.failed(doubt);
      }
      if (task instanceof Command command && command.postProcessor() != null) {
        command.postProcessor().apply(partials.getFirst());
      }
      for (int i = 0; i < partials.size(); i++) {
        Files.move(partials.get(i), directory.resolve(task.outputs().get(i)), ATOMIC_MOVE);
      }
      return unchanged(action) && before.equals(stampsOfInputs(action))
          ? run
          : new TaskOutcome(0, run.log(), run.discovered(), false, run.millis());
    } finally {
      partials.forEach(partial -> partial.toFile().delete());
    }
  }

  private static TaskOutcome run(JavaTask task, List<Path> partials) throws IOException {
    long started = System.currentTimeMillis();
    try {
      String log = task.body().run(partials);
      return new TaskOutcome(0, log, List.of(), true, System.currentTimeMillis() - started);
    } catch (BuildException e) {
      return new TaskOutcome(1, String.valueOf(e.getMessage()), List.of(), true, 0);
    }
  }

  private TaskOutcome run(Command command, FastPath.Shortened way, List<Snapshot> earlier)
      throws IOException {
    writeTexts(command);
    long started = System.currentTimeMillis();
    ProcessRunner.Exit exit = execute(command);
    long millis = System.currentTimeMillis() - started;
    if (command.dependencies() == null) {
      return new TaskOutcome(exit.code(), exit.text(), List.of(), true, millis);
    }
    HelperOutput base = way.helperOutput();
    DependencyParser.Dependencies found =
        command.dependencies().read(exit.out(), base == null ? Set.of() : base.read());
    List<DependencyParser.Group> groups = found.groups();
    if (!way.acceptsInputs().test(found.read())) {
      return TaskOutcome.failed("the files that it read are not as they were assumed to be");
    }
    List<Snapshot> discovered = new ArrayList<>(base == null ? List.of() : base.sources());
    boolean repeatable = found.repeatable() && !OutputExcerpt.isCut(exit.out());
    PathResolution paths =
        new PathResolution(directory, stateDirectory.resolveSibling(""), cache, started);
    for (int i = 0; i < groups.size(); i++) {
      // A run by a fast path has further snapshots, and its groups leave out what those hold.
      Snapshot last = earlier.size() == groups.size() ? earlier.get(i) : null;
      Optional<Snapshot> snapshot =
          Snapshot.after(paths, groups.get(i).read(), groups.get(i).probedPaths(), last, files);
      snapshot.ifPresent(discovered::add);
      repeatable &= snapshot.isPresent();
    }
    return exit.succeeded() && !found.error().isEmpty()
        ? new TaskOutcome(1, found.error(), discovered, repeatable, millis)
        : new TaskOutcome(exit.code(), exit.err(), discovered, repeatable, millis);
  }

  /** Runs commands in one go. Returns their outputs; none if that fails, or has anything to say. */
  public List<String> runBatch(Batcher batcher, List<Command> commands) throws IOException {
    Command batch = batcher.combine(commands);
    writeTexts(batch);
    ProcessRunner.Exit exit = execute(batch);
    List<String> outputs = batcher.split(exit.out());
    return exit.succeeded()
            && exit.err().isEmpty()
            && OutputExcerpt.isExact(exit.out())
            && outputs.size() == commands.size()
        ? outputs
        : List.of();
  }

  private void writeTexts(Command command) throws IOException {
    for (Map.Entry<Path, String> text : command.texts().entrySet()) {
      AtomicFiles.write(directory.resolve(text.getKey()), text.getValue().getBytes(UTF_8));
    }
  }

  private ProcessRunner.Exit execute(Command command) throws IOException {
    if (command.calls().isEmpty()) {
      return new ProcessRunner.Exit(0, "", "");
    }
    try {
      return executor.execute(command, directory, OrphanProcesses.mark(stateDirectory), onStart);
    } finally {
      command.scratch().forEach(file -> directory.resolve(file).toFile().delete());
    }
  }

  /** These show an input that was changed and changed back, which its digest does not. */
  private String stampsOfInputs(ActionKey action) {
    Stream<Path> inputs = action.task().inputs().stream().filter(input -> !LocalCache.holds(input));
    return Fingerprint.ofStamps(inputs.map(directory::resolve).toList());
  }

  private boolean unchanged(ActionKey action) {
    action.task().inputs().forEach(files::look);
    return action.declared().difference(files).isEmpty();
  }
}
