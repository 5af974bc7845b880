package io.fatbin.cuda.engine.exec;

import io.fatbin.cuda.engine.state.ActionKey;
import io.fatbin.cuda.engine.state.JobResult;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The exit code, log and discovered inputs of one run of a task.
 *
 * @param discovered the inputs that it was found to depend on, besides the declared ones
 * @param repeatable whether the same inputs are sure to give the same outputs
 */
public record TaskOutcome(
    int exitCode, String log, List<Snapshot> discovered, boolean repeatable, long millis) {
  static TaskOutcome failed(String log) {
    return new TaskOutcome(1, log, List.of(), false, 0);
  }

  /** The result of a run that has succeeded, with the digests of its outputs. */
  public JobResult result(ActionKey action, Path directory, String round) throws IOException {
    List<String> snapshots = new ArrayList<>(List.of(action.declared().id()));
    discovered.forEach(snapshot -> snapshots.add(snapshot.id()));
    List<JobResult.OutputFile> outputs = new ArrayList<>();
    for (Path output : action.task().outputs()) {
      Path file = directory.resolve(output);
      outputs.add(new JobResult.OutputFile(output, Digest.of(file), Files.isExecutable(file)));
    }
    return new JobResult(
        action.commandDigest(), snapshots, outputs, log, millis, repeatable ? "" : round);
  }
}
