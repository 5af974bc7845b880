package io.fatbin.cuda.engine.exec;

import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.process.ProcessRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** Runs a command's programs, on this machine or on others. Called from many threads. */
public interface Executor {
  /**
   * Runs the programs in order until one fails, with each output under its {@link
   * AtomicFiles#partial} name. The command's inputs and texts are in place.
   *
   * @param directory where the command's relative paths start
   * @param environment variables for every program, besides its tool's
   */
  ProcessRunner.Exit execute(
      Command command,
      Path directory,
      Map<String, String> environment,
      Consumer<Command.Call> onStart)
      throws IOException;

  /** Is called before the first command of a run. Files may have changed since the last. */
  default void startRun() {}

  /** How many commands it can run on other machines at present, besides this one's. */
  default int remoteSlots() {
    return 0;
  }

  /** The other machine on which a command has run last, or empty. */
  default String placeOf(Label label) {
    return "";
  }
}
