package io.fatbin.cuda.engine.slurm;

import io.fatbin.cuda.process.LoggedRunner;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Runs test programs on a cluster: each as a step of the job that Maven was started in, or else as
 * a job of its own.
 *
 * @param options the user's, for srun
 */
public record SlurmTests(SlurmPrograms programs, List<String> options) implements LoggedRunner {
  private static final int TIMED_OUT = 124;

  @Override
  public OptionalInt runLogged(
      List<String> line, Path directory, Map<String, String> environment, Path log, Duration limit)
      throws IOException {
    List<String> words = new ArrayList<>(List.of("env"));
    environment.forEach((name, value) -> words.add(name + "=" + value));
    // The limit must not count the time in the queue.
    Collections.addAll(words, "timeout", "--kill-after=5", Long.toString(limit.toSeconds()));
    words.addAll(line);
    List<String> srun = new ArrayList<>(List.of("--job-name=cuda-test", "--immediate=3600"));
    programs
        .enclosingJob()
        .ifPresent(job -> Collections.addAll(srun, "--jobid=" + job, Steps.BRIEF_WAIT));
    List<Path> folders =
        Stream.concat(
                Stream.of(log),
                line.stream().filter(word -> word.startsWith(directory + "/")).map(Path::of))
            .map(file -> file.resolveSibling(""))
            .toList();
    Steps.Result result =
        new Steps(programs)
            .run(Lists.concat(srun, options), words, directory, folders, log.toString());
    Steps.refresh(folders);
    if (result.lost() || !Files.exists(log)) {
      throw new BuildException(
          "Slurm could not run a test:\n%s\nCheck testSlurmArgs, and that the nodes see %s.",
          result.exit().err().strip(), directory);
    }
    return result.exit().code() == TIMED_OUT
        ? OptionalInt.empty()
        : OptionalInt.of(result.exit().code());
  }
}
