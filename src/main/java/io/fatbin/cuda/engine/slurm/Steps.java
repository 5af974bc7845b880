package io.fatbin.cuda.engine.slurm;

import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.ClasspathText;
import io.fatbin.cuda.support.Interrupts;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs one program with srun, and tells its own failure from that of the step. */
public record Steps(SlurmPrograms programs) {
  /** An srun that waits for CPUs can miss Slurm's call, and then sleeps for all of this time. */
  static final String BRIEF_WAIT = "--immediate=5";

  private static final Duration LONGEST_WAIT = Duration.ofHours(1);
  private static final Pattern BUSY =
      Pattern.compile("Unable to create step.*(busy|temporarily|timed out)");
  private static final Pattern STARTED = Pattern.compile("cuda-step-node (\\S*)\n");
  private static final Pattern ENDED = Pattern.compile("\ncuda-step-exit (\\d+)\n\\z");
  private static final Pattern FAILED_NODE =
      Pattern.compile("(?:failed on node|[Nn]ode failure on) ([\\w.-]+)");

  /**
   * How a step ended.
   *
   * @param node where it ran, or failed to start; empty if that is not known
   * @param lost whether the program did not end by itself. The exit is then srun's
   */
  record Result(ProcessRunner.Exit exit, String node, boolean lost) {}

  /**
   * Runs a program.
   *
   * @param folders those in which the node must see the latest files
   * @param log where its output goes; empty if it is to be returned
   */
  Result run(
      List<String> options, List<String> line, Path directory, Collection<Path> folders, String log)
      throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of("--ntasks=1", "--nodes=1", "--exact", "--quiet", "--input=none", "--chdir=/"));
    arguments.addAll(options);
    Collections.addAll(
        arguments, "/bin/sh", "-c", ClasspathText.text(Steps.class, "step.sh"), "sh");
    Lists.<Object>concat(folders, List.of("--", directory, log), line)
        .forEach(word -> arguments.add("=" + word));
    ProcessRunner.Exit exit = srun(arguments);
    Matcher started = STARTED.matcher(exit.out());
    Matcher ended = ENDED.matcher(exit.out());
    if (!started.find()) {
      Matcher failed = FAILED_NODE.matcher(exit.err());
      return new Result(exit, failed.find() ? failed.group(1) : "", true);
    } else if (!ended.find()) {
      return new Result(exit, started.group(1), true);
    }
    String out = exit.out().substring(started.end(), ended.start());
    String err = exit.err().replaceAll("(?m)^(srun|slurmstepd\\S*): .*\n", "");
    return new Result(
        new ProcessRunner.Exit(Integer.parseInt(ended.group(1)), out, err),
        started.group(1),
        false);
  }

  /** Asks again for as long as the job has no room for the step. */
  private ProcessRunner.Exit srun(List<String> arguments) throws IOException {
    long deadline = System.currentTimeMillis() + LONGEST_WAIT.toMillis();
    while (true) {
      ProcessRunner.Exit exit = programs.run("srun", arguments);
      if (!exit.out().isEmpty()
          || !BUSY.matcher(exit.err()).find()
          || System.currentTimeMillis() > deadline) {
        return exit;
      }
      Interrupts.sleep(100);
    }
  }

  /** The options of a step that takes one CPU of a job, and leaves its memory and GPUs to all. */
  static List<String> within(String job, String... more) {
    return Lists.concat(
        List.of(
            "--jobid=" + job,
            "--cpus-per-task=1",
            "--mem=0",
            "--gres=none",
            "--mpi=none",
            "--cpu-bind=none",
            BRIEF_WAIT),
        List.of(more));
  }

  /** Cancels the steps of a job whose names start with a text, and waits until they are gone. */
  void cancel(String job, String name) throws IOException {
    for (int tries = 0; tries < 20; tries++) {
      List<String> ids =
          programs
              .ask("squeue", "--steps", "--noheader", "--jobs=" + job, "--format=%j %i")
              .stream()
              .filter(step -> step.startsWith(name))
              .map(step -> step.substring(step.lastIndexOf(' ') + 1))
              .toList();
      if (ids.isEmpty()) {
        return;
      }
      programs.run("scancel", Lists.concat(List.of("--signal=KILL"), ids));
      Interrupts.sleep(100);
    }
  }

  /** Makes this machine see what a node has written into some folders. */
  static void refresh(Collection<Path> folders) throws IOException {
    for (Path folder : folders) {
      if (Files.isDirectory(folder)) {
        FileChannel.open(folder).close();
      }
    }
  }
}
