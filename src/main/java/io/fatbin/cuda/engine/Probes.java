package io.fatbin.cuda.engine;

import io.fatbin.cuda.model.BuildException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Asks tools about themselves, and remembers the answers so that a later build starts no process.
 */
public final class Probes {
  private static final int FIRST_SIGNAL_CODE = 128;

  private record Answer(List<Path> witnesses, String stamps, Runner.Exit exit) {}

  private final Cache cache;
  private final Runner runner;
  private final Path directory;
  private volatile boolean cold;

  public Probes(Cache cache, Runner runner, Path directory) {
    this.cache = cache;
    this.runner = runner;
    this.directory = directory;
  }

  /** Runs a tool whose answer depends on nothing but the tool and the arguments. */
  public Runner.Exit ask(Tool tool, List<String> arguments) {
    return ask(tool, arguments, exit -> Optional.of(List.of()));
  }

  /**
   * Runs a tool, or recalls its answer.
   *
   * @param witnesses the files and folders whose change outdates an answer; empty for an answer
   *     that must not be remembered
   */
  public Runner.Exit ask(
      Tool tool, List<String> arguments, Function<Runner.Exit, Optional<List<Path>>> witnesses) {
    String name =
        new Digest()
                .add(tool.identity())
                .add(new TreeMap<>(tool.environment()).toString())
                .add(System.getenv("PATH") + "\0" + System.getenv("HOME"))
                .addAll(arguments)
                .finish()
            + ".probe";
    Optional<Answer> known = cache.read(name, Probes::read);
    if (known.isPresent() && known.get().stamps().equals(stamps(known.get().witnesses()))) {
      return known.get().exit();
    }
    cold = true;
    Runner.Exit exit = run(runner::runIsolated, tool, arguments);
    // A tool that could not start, or was killed, has not answered.
    if (exit.code() >= 0 && exit.code() < FIRST_SIGNAL_CODE - 2) {
      witnesses
          .apply(exit)
          .ifPresent(
              paths ->
                  cache.write(name, out -> write(out, new Answer(paths, stamps(paths), exit))));
    }
    return exit;
  }

  /**
   * Once an answer was not known, the next are probably not either. This then asks some side by
   * side, so that they are remembered when their turn comes.
   */
  public <T> void askAhead(Collection<T> questions, Consumer<T> asker) {
    if (cold) {
      questions.parallelStream()
          .forEach(
              question -> {
                try {
                  asker.accept(question);
                } catch (BuildException ignored) {
                  // It is thrown again in its turn.
                }
              });
    }
  }

  /** Runs a program now, with all of Maven's variables; so its answer must not be kept. */
  public Runner.Exit askAfresh(Tool tool, List<String> arguments) {
    return run(runner, tool, arguments);
  }

  /** A tool that cannot be started has failed. */
  private Runner.Exit run(Runner way, Tool tool, List<String> arguments) {
    List<String> line = new ArrayList<>(List.of(tool.executable().toString()));
    line.addAll(arguments);
    try {
      return way.run(line, directory, tool.environment());
    } catch (IOException e) {
      return new Runner.Exit(-1, "", String.valueOf(e.getMessage()));
    }
  }

  private String stamps(List<Path> paths) {
    return Stamp.describe(paths.stream().map(directory::resolve).toList());
  }

  /** The folder in which the tools run. */
  public Path directory() {
    return directory;
  }

  private static void write(DataOutputStream out, Answer answer) throws IOException {
    out.writeInt(answer.witnesses().size());
    for (Path path : answer.witnesses()) {
      out.writeUTF(path.toString());
    }
    SealedFile.writeText(out, answer.stamps());
    out.writeInt(answer.exit().code());
    SealedFile.writeText(out, answer.exit().out());
    SealedFile.writeText(out, answer.exit().err());
  }

  private static Answer read(DataInputStream in) throws IOException {
    return new Answer(
        SealedFile.readList(in, data -> Path.of(data.readUTF())),
        SealedFile.readText(in),
        new Runner.Exit(in.readInt(), SealedFile.readText(in), SealedFile.readText(in)));
  }
}
