package io.fatbin.cuda.engine.exec;

import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.process.ProcessRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs commands as processes of this machine. */
public record LocalExecutor(ProcessRunner runner) implements Executor {
  @Override
  public ProcessRunner.Exit execute(
      Command command,
      Path directory,
      Map<String, String> environment,
      Consumer<Command.Call> onStart)
      throws IOException {
    ProcessRunner.Exit all = new ProcessRunner.Exit(0, "", "");
    for (int i = 0; i < command.calls().size() && all.succeeded(); i++) {
      Command.Call call = command.calls().get(i);
      if (call.before() != null) {
        call.before().postProcessor().apply(directory.resolve(call.before().file()));
      }
      List<String> line = call.line();
      for (Path output : command.outputs()) {
        Collections.replaceAll(line, output.toString(), AtomicFiles.partial(output).toString());
      }
      onStart.accept(call);
      ProcessRunner.Exit exit =
          runner.runIsolated(line, directory, call.tool().with(environment).environment());
      all = new ProcessRunner.Exit(exit.code(), all.out() + exit.out(), all.err() + exit.err());
    }
    return all;
  }
}
