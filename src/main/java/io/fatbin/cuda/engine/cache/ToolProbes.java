package io.fatbin.cuda.engine.cache;

import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs tools to ask about them, and caches the answers so that later builds start no process. */
public final class ToolProbes {
  private static final int FIRST_SIGNAL_CODE = 128;

  private record Answer(List<Path> dependsOn, String stamps, ProcessRunner.Exit exit) {}

  private final LocalCache cache;
  private final ProcessRunner runner;
  private final Path directory;
  private final Speculation speculation;
  private volatile boolean cold;

  public ToolProbes(LocalCache cache, ProcessRunner runner, Path directory) {
    this(cache, runner, directory, new Speculation());
  }

  public ToolProbes(
      LocalCache cache, ProcessRunner runner, Path directory, Speculation speculation) {
    this.cache = cache;
    this.runner = runner;
    this.directory = directory;
    this.speculation = speculation;
  }

  /** Runs a tool whose answer depends on nothing but the tool and the arguments. */
  public ProcessRunner.Exit ask(Tool tool, List<String> arguments) {
    return ask(tool, arguments, exit -> Optional.of(List.of()));
  }

  /**
   * Runs a tool, or recalls its answer.
   *
   * @param dependsOn the files and folders whose change outdates an answer; empty for an answer
   *     that must not be remembered
   */
  public ProcessRunner.Exit ask(
      Tool tool,
      List<String> arguments,
      Function<ProcessRunner.Exit, Optional<List<Path>>> dependsOn) {
    String name = name(tool, arguments);
    Optional<Answer> known = cache.read(name, ToolProbes::read);
    if (known.isPresent() && known.get().stamps().equals(stamps(known.get().dependsOn()))) {
      return known.get().exit();
    }
    cold = true;
    ProcessRunner.Exit exit = run(runner::runIsolated, tool, arguments);
    // A tool that could not start, or was killed, has not answered.
    if (exit.code() >= 0 && exit.code() < FIRST_SIGNAL_CODE - 2) {
      Optional<List<Path>> paths = dependsOn.apply(exit);
      if (paths.isPresent()) {
        cache.write(name, out -> write(out, new Answer(paths.get(), stamps(paths.get()), exit)));
      }
    }
    return exit;
  }

  /**
   * Runs a slow tool that nearly always succeeds, or recalls that it did. The very first time, it
   * runs in the background if the {@link Speculation} is open, and is taken to succeed.
   *
   * @param dependsOn the files and folders whose change outdates a success. A failure is not
   *     remembered
   */
  public ProcessRunner.Exit expectSuccess(Tool tool, List<String> arguments, List<Path> dependsOn) {
    Supplier<ProcessRunner.Exit> question =
        () ->
            ask(
                tool,
                arguments,
                exit -> exit.succeeded() ? Optional.of(dependsOn) : Optional.empty());
    if (cold
        && speculation.isOpen()
        && !cache.wantedByAnother(name(tool, arguments), String.valueOf(System.nanoTime()))) {
      speculation.start(() -> question.get().succeeded());
      return new ProcessRunner.Exit(0, "", "");
    }
    return question.get();
  }

  private static String name(Tool tool, List<String> arguments) {
    Digest key =
        new Digest().add(tool.identity()).add(new TreeMap<>(tool.environment()).toString());
    key.add(System.getenv("PATH") + "\0" + System.getenv("HOME")).addAll(arguments);
    return key.finish() + ".probe";
  }

  /**
   * Once an answer was not known, the next are probably not either. This then asks some side by
   * side, so that they are remembered when their turn comes.
   */
  public <T> void askAhead(Collection<T> questions, Consumer<T> asker) {
    if (cold) {
      questions.parallelStream().forEach(question -> askQuietly(question, asker));
    }
  }

  private static <T> void askQuietly(T question, Consumer<T> asker) {
    try {
      asker.accept(question);
    } catch (BuildException _) {
      // It is thrown again in its turn.
    }
  }

  /** Runs a program now, with all of Maven's variables; so its answer must not be kept. */
  public ProcessRunner.Exit askAfresh(Tool tool, List<String> arguments) {
    return run(runner, tool, arguments);
  }

  /** A tool that cannot be started has failed. */
  private ProcessRunner.Exit run(ProcessRunner way, Tool tool, List<String> arguments) {
    List<String> line = Lists.concat(List.of(tool.executable().toString()), arguments);
    try {
      return way.run(line, directory, tool.environment());
    } catch (IOException e) {
      return new ProcessRunner.Exit(-1, "", String.valueOf(e.getMessage()));
    }
  }

  private String stamps(List<Path> paths) {
    return Fingerprint.ofInstalled(paths.stream().map(directory::resolve).toList());
  }

  /** The folder in which the tools run. */
  public Path directory() {
    return directory;
  }

  private static void write(DataOutputStream out, Answer answer) throws IOException {
    ChecksummedFile.writeList(out, answer.dependsOn(), (path, to) -> to.writeUTF(path.toString()));
    ChecksummedFile.writeText(out, answer.stamps());
    out.writeInt(answer.exit().code());
    ChecksummedFile.writeText(out, answer.exit().out());
    ChecksummedFile.writeText(out, answer.exit().err());
  }

  private static Answer read(DataInputStream in) throws IOException {
    return new Answer(
        ChecksummedFile.readList(in, data -> Path.of(data.readUTF())),
        ChecksummedFile.readText(in),
        new ProcessRunner.Exit(
            in.readInt(), ChecksummedFile.readText(in), ChecksummedFile.readText(in)));
  }
}
