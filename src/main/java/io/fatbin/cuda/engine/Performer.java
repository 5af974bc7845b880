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
final class Performer {
  /**
   * A task that has ended.
   *
   * @param repeatable whether the same inputs are sure to give the same outputs
   */
  record Done(
      int exitCode, String log, List<Snapshot> discovered, boolean repeatable, long millis) {}

  private static final String PARTIAL = ".part";

  private final Workspace workspace;
  private final FileFacts files;
  private final Memo memo;
  private final Consumer<Command.Call> onStart;

  Performer(Workspace workspace, FileFacts files, Memo memo, Consumer<Command.Call> onStart) {
    this.memo = memo;
    this.workspace = workspace;
    this.files = files;
    this.onStart = onStart;
  }

  /** Clears the way for an output, and returns the name under which it is written. */
  static Path prepare(Path output) throws IOException {
    Path partial = output.resolveSibling(output.getFileName() + PARTIAL);
    WholeFile.createParent(output);
    partial.toFile().delete();
    return partial;
  }

  /** Runs a command by its shortcut, and plainly if that goes wrong. */
  Done perform(Memo.Attempt attempt, Shortcut.Take take, Snapshot unrivalled) throws IOException {
    Done done = perform(attempt, take.shorten().apply((Command) attempt.task()), take.aid(), take);
    if (done.exitCode() != 0) {
      return perform(attempt, attempt.task(), null);
    }
    List<Snapshot> discovered = new ArrayList<>(done.discovered());
    discovered.add(unrivalled);
    return new Done(
        0, take.plainLog().apply(done.log()), discovered, done.repeatable(), done.millis());
  }

  /**
   * Runs a task.
   *
   * @param aid what the task reads in place of some of its inputs
   */
  Done perform(Memo.Attempt attempt, Task task, @Nullable Aid aid) throws IOException {
    return perform(attempt, task, aid, null);
  }

  private Done perform(
      Memo.Attempt attempt, Task task, @Nullable Aid aid, Shortcut.@Nullable Take take)
      throws IOException {
    List<Path> partials = new ArrayList<>();
    for (Path output : task.outputs()) {
      Path file = workspace.directory().resolve(output);
      partials.add(prepare(file));
      file.toFile().delete();
    }
    String before = stampsOfInputs(attempt);
    try {
      Done done =
          task instanceof Command command
              ? run(attempt, command, aid, take)
              : run((Step) task, partials);
      if (done.exitCode() != 0) {
        return done;
      }
      for (int i = 0; i < partials.size(); i++) {
        if (!Files.exists(partials.get(i))) {
          return failed(done.log() + "\nerror: it did not write " + task.outputs().get(i));
        }
      }
      if (take != null && !take.accepts().test(Files.readAllBytes(partials.get(0)))) {
        return failed("The shortcut may have changed the output.");
      }
      if (task instanceof Command command && command.repair() != null) {
        repair(partials.get(0), command.repair());
      }
      for (int i = 0; i < partials.size(); i++) {
        Files.move(
            partials.get(i),
            workspace.directory().resolve(task.outputs().get(i)),
            StandardCopyOption.ATOMIC_MOVE);
      }
      return unchanged(attempt) && before.equals(stampsOfInputs(attempt))
          ? done
          : new Done(0, done.log(), done.discovered(), false, done.millis());
    } finally {
      partials.forEach(partial -> partial.toFile().delete());
    }
  }

  /** These show an input that was changed and changed back, which its digest does not. */
  private String stampsOfInputs(Memo.Attempt attempt) {
    return Stamp.describeExactly(
        attempt.task().inputs().stream()
            .filter(input -> !Cache.holds(input))
            .map(workspace.directory()::resolve)
            .toList());
  }

  private boolean unchanged(Memo.Attempt attempt) {
    attempt.task().inputs().forEach(files::look);
    return attempt.declared().difference(files).isEmpty();
  }

  private static Done run(Step step, List<Path> partials) throws IOException {
    long started = System.currentTimeMillis();
    try {
      String log = step.body().run(partials);
      return new Done(0, log, List.of(), true, System.currentTimeMillis() - started);
    } catch (BuildException e) {
      return new Done(1, String.valueOf(e.getMessage()), List.of(), true, 0);
    }
  }

  private static void repair(Path file, Command.Repair repair) throws IOException {
    Files.writeString(file, repair.change().apply(Files.readString(file, ISO_8859_1)), ISO_8859_1);
  }

  private static Done failed(String log) {
    return new Done(1, log, List.of(), false, 0);
  }

  /** Runs a command's programs until one fails. */
  private Runner.Exit call(Command command) throws IOException {
    Runner.Exit all = new Runner.Exit(0, "", "");
    try {
      for (int i = 0; i < command.calls().size() && all.succeeded(); i++) {
        Command.Call call = command.calls().get(i);
        if (call.before() != null) {
          repair(workspace.directory().resolve(call.before().file()), call.before().repair());
        }
        List<String> line = call.line();
        for (Path output : command.outputs()) {
          Collections.replaceAll(line, output.toString(), output + PARTIAL);
        }
        onStart.accept(call);
        Runner.Exit exit =
            workspace
                .runner()
                .runIsolated(
                    line,
                    workspace.directory(),
                    call.tool().with(Orphans.mark(workspace.stateDirectory())).environment());
        all = new Runner.Exit(exit.code(), all.out() + exit.out(), all.err() + exit.err());
      }
      return all;
    } finally {
      command.scratch().forEach(file -> workspace.directory().resolve(file).toFile().delete());
    }
  }

  private Done run(
      Memo.Attempt attempt, Command command, @Nullable Aid aid, Shortcut.@Nullable Take take)
      throws IOException {
    for (Map.Entry<Path, String> text : command.texts().entrySet()) {
      WholeFile.write(
          workspace.directory().resolve(text.getKey()), text.getValue().getBytes(UTF_8));
    }
    long started = System.currentTimeMillis();
    Runner.Exit exit = call(command);
    long millis = System.currentTimeMillis() - started;
    Discovery discovery = command.discovery();
    if (discovery == null) {
      return new Done(exit.code(), exit.text(), List.of(), true, millis);
    }
    Discovery.Findings findings = discovery.read(exit.out(), aid == null ? Set.of() : aid.read());
    if (take != null
        && !take.acceptsInputs()
            .test(findings.groups().stream().flatMap(group -> group.read().stream()).toList())) {
      return failed("The shortcut does not suit the files that were read.");
    }
    List<Snapshot> discovered = new ArrayList<>(aid == null ? List.of() : aid.sources());
    boolean repeatable = findings.repeatable() && !Excerpt.isCut(exit.out());
    List<Discovery.Group> groups = findings.groups();
    // A run through a shortcut has further snapshots, and its groups leave out what those hold.
    List<Snapshot> earlier = memo.lastDiscovered(attempt);
    boolean alike = aid == null && earlier.size() == groups.size();
    Routes routes = new Routes(workspace, started);
    for (int i = 0; i < groups.size(); i++) {
      Optional<Snapshot> snapshot =
          Snapshot.after(routes, groups.get(i), alike ? earlier.get(i) : null, files);
      snapshot.ifPresent(discovered::add);
      repeatable &= snapshot.isPresent();
    }
    return exit.succeeded() && !findings.error().isEmpty()
        ? new Done(1, findings.error(), discovered, repeatable, millis)
        : new Done(exit.code(), exit.err(), discovered, repeatable, millis);
  }
}
