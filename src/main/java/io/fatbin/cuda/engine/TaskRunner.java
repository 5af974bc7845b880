package io.fatbin.cuda.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.model.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out one task, so that its outputs are whole or absent. */
final class TaskRunner {
  /**
   * A task that has ended.
   *
   * @param repeatable whether the same inputs are sure to give the same outputs
   */
  record Execution(
      int exitCode, String log, List<Snapshot> discovered, boolean repeatable, long millis) {}

  private static final String PARTIAL = ".part";

  private final Workspace workspace;
  private final FileHashCache files;
  private final Memo memo;
  private final Consumer<Command.Call> onStart;

  TaskRunner(Workspace workspace, FileHashCache files, Memo memo, Consumer<Command.Call> onStart) {
    this.memo = memo;
    this.workspace = workspace;
    this.files = files;
    this.onStart = onStart;
  }

  /** Clears the way for an output, and returns the name under which it is written. */
  static Path prepare(Path output) throws IOException {
    Path partial = output.resolveSibling(output.getFileName() + PARTIAL);
    AtomicFiles.createParent(output);
    partial.toFile().delete();
    return partial;
  }

  /** Runs a command by its shortcut, and plainly if that goes wrong. */
  Execution perform(Memo.ActionKey action, FastPath.Shortened take, Snapshot unshadowed)
      throws IOException {
    Execution execution =
        perform(action, take.shorten().apply((Command) action.task()), take.helperOutput(), take);
    if (execution.exitCode() != 0) {
      return perform(action, action.task(), null);
    }
    List<Snapshot> discovered = new ArrayList<>(execution.discovered());
    discovered.add(unshadowed);
    return new Execution(
        0,
        take.plainLog().apply(execution.log()),
        discovered,
        execution.repeatable(),
        execution.millis());
  }

  /**
   * Runs a task.
   *
   * @param helperOutput what the task reads in place of some of its inputs
   */
  Execution perform(Memo.ActionKey action, Task task, @Nullable HelperOutput helperOutput)
      throws IOException {
    return perform(action, task, helperOutput, null);
  }

  private Execution perform(
      Memo.ActionKey action,
      Task task,
      @Nullable HelperOutput helperOutput,
      FastPath.@Nullable Shortened take)
      throws IOException {
    List<Path> partials = new ArrayList<>();
    for (Path output : task.outputs()) {
      Path file = workspace.directory().resolve(output);
      partials.add(prepare(file));
      file.toFile().delete();
    }
    String before = stampsOfInputs(action);
    try {
      Execution execution =
          task instanceof Command command
              ? run(action, command, helperOutput, take)
              : run((JavaTask) task, partials);
      if (execution.exitCode() != 0) {
        return execution;
      }
      for (int i = 0; i < partials.size(); i++) {
        if (!Files.exists(partials.get(i))) {
          return failed(execution.log() + "\nerror: it did not write " + task.outputs().get(i));
        }
      }
      if (take != null && !take.accepts().test(Files.readAllBytes(partials.get(0)))) {
        return failed("The shortcut may have changed the output.");
      }
      if (task instanceof Command command && command.postProcessor() != null) {
        postProcessor(partials.get(0), command.postProcessor());
      }
      for (int i = 0; i < partials.size(); i++) {
        Files.move(
            partials.get(i),
            workspace.directory().resolve(task.outputs().get(i)),
            StandardCopyOption.ATOMIC_MOVE);
      }
      return unchanged(action) && before.equals(stampsOfInputs(action))
          ? execution
          : new Execution(0, execution.log(), execution.discovered(), false, execution.millis());
    } finally {
      partials.forEach(partial -> partial.toFile().delete());
    }
  }

  /** These show an input that was changed and changed back, which its digest does not. */
  private String stampsOfInputs(Memo.ActionKey action) {
    return FileStamp.describeExactly(
        action.task().inputs().stream()
            .filter(input -> !LocalCache.holds(input))
            .map(workspace.directory()::resolve)
            .toList());
  }

  private boolean unchanged(Memo.ActionKey action) {
    action.task().inputs().forEach(files::look);
    return action.declared().difference(files).isEmpty();
  }

  private static Execution run(JavaTask step, List<Path> partials) throws IOException {
    long started = System.currentTimeMillis();
    try {
      String log = step.body().run(partials);
      return new Execution(0, log, List.of(), true, System.currentTimeMillis() - started);
    } catch (BuildException e) {
      return new Execution(1, String.valueOf(e.getMessage()), List.of(), true, 0);
    }
  }

  private static void postProcessor(Path file, Command.PostProcessor postProcessor)
      throws IOException {
    Files.writeString(
        file, postProcessor.change().apply(Files.readString(file, ISO_8859_1)), ISO_8859_1);
  }

  private static Execution failed(String log) {
    return new Execution(1, log, List.of(), false, 0);
  }

  /** Runs a command's programs until one fails. */
  private ProcessRunner.Exit call(Command command) throws IOException {
    ProcessRunner.Exit all = new ProcessRunner.Exit(0, "", "");
    try {
      for (int i = 0; i < command.calls().size() && all.succeeded(); i++) {
        Command.Call call = command.calls().get(i);
        if (call.before() != null) {
          postProcessor(
              workspace.directory().resolve(call.before().file()), call.before().postProcessor());
        }
        List<String> line = call.line();
        for (Path output : command.outputs()) {
          Collections.replaceAll(line, output.toString(), output + PARTIAL);
        }
        onStart.accept(call);
        ProcessRunner.Exit exit =
            workspace
                .runner()
                .runIsolated(
                    line,
                    workspace.directory(),
                    call.tool()
                        .with(OrphanProcesses.mark(workspace.stateDirectory()))
                        .environment());
        all = new ProcessRunner.Exit(exit.code(), all.out() + exit.out(), all.err() + exit.err());
      }
      return all;
    } finally {
      command.scratch().forEach(file -> workspace.directory().resolve(file).toFile().delete());
    }
  }

  private Execution run(
      Memo.ActionKey action,
      Command command,
      @Nullable HelperOutput helperOutput,
      FastPath.@Nullable Shortened take)
      throws IOException {
    for (Map.Entry<Path, String> text : command.texts().entrySet()) {
      AtomicFiles.write(
          workspace.directory().resolve(text.getKey()), text.getValue().getBytes(UTF_8));
    }
    long started = System.currentTimeMillis();
    ProcessRunner.Exit exit = call(command);
    long millis = System.currentTimeMillis() - started;
    DependencyParser dependencies = command.dependencies();
    if (dependencies == null) {
      return new Execution(exit.code(), exit.text(), List.of(), true, millis);
    }
    DependencyParser.Dependencies found =
        dependencies.read(exit.out(), helperOutput == null ? Set.of() : helperOutput.read());
    if (take != null
        && !take.acceptsInputs()
            .test(found.groups().stream().flatMap(group -> group.read().stream()).toList())) {
      return failed("The shortcut does not suit the files that were read.");
    }
    List<Snapshot> discovered =
        new ArrayList<>(helperOutput == null ? List.of() : helperOutput.sources());
    boolean repeatable = found.repeatable() && !OutputExcerpt.isCut(exit.out());
    List<DependencyParser.Group> groups = found.groups();
    // A run through a shortcut has further snapshots, and its groups leave out what those hold.
    List<Snapshot> earlier = memo.lastDiscovered(action);
    boolean alike = helperOutput == null && earlier.size() == groups.size();
    PathResolution resolution = new PathResolution(workspace, started);
    for (int i = 0; i < groups.size(); i++) {
      Optional<Snapshot> snapshot =
          Snapshot.after(resolution, groups.get(i), alike ? earlier.get(i) : null, files);
      snapshot.ifPresent(discovered::add);
      repeatable &= snapshot.isPresent();
    }
    return exit.succeeded() && !found.error().isEmpty()
        ? new Execution(1, found.error(), discovered, repeatable, millis)
        : new Execution(exit.code(), exit.err(), discovered, repeatable, millis);
  }
}
