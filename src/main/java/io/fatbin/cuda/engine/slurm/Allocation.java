package io.fatbin.cuda.engine.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Reporter;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * The Slurm job in which a build's steps run: the one that Maven was started in, or else one that
 * is requested when the first step needs it.
 *
 * @param options the user's, for salloc
 * @param limit the most steps to run at once; 0 for one on each of the job's CPUs
 * @param shared what all modules of the reactor know of it, as types of the JDK
 */
public record Allocation(
    SlurmPrograms programs,
    List<String> options,
    int limit,
    Map<String, Object> shared,
    Reporter reporter) {
  private static final String GRANTED = "cuda-allocation ";
  private static final int USUAL_TASKS = 16;

  /** A job that is running, and a permit for each step that it has room for. */
  record Job(String id, List<String> nodes, Semaphore permits) {}

  /** How many steps can run at once; 0 while there is no job. */
  int size() {
    return (Integer) shared.getOrDefault("size", 0);
  }

  /** The job. It may first wait in the queue. */
  Job job() throws IOException {
    synchronized (shared) {
      if (!shared.containsKey("permits")) {
        programs.find("srun");
        open(programs.enclosingJob().isPresent() ? programs.enclosingJob().get() : request());
      }
      return new Job(
          text("id"),
          List.of(text("nodes").split(" ")),
          (Semaphore) requireNonNull(shared.get("permits")));
    }
  }

  private String text(String key) {
    return (String) requireNonNull(shared.get(key));
  }

  private void open(String id) throws IOException {
    String[] fields = requireRunning(id);
    int size = Math.min(Integer.parseInt(fields[1]), limit > 0 ? limit : Integer.MAX_VALUE);
    List<String> nodes = programs.ask("scontrol", "show", "hostnames", fields[2]);
    shared.putAll(
        Map.of(
            "id",
            id,
            "size",
            size,
            "nodes",
            String.join(" ", nodes),
            "permits",
            new Semaphore(size, true)));
    reporter.info("Using Slurm job %s: %s steps at once on %s".formatted(id, size, fields[2]));
  }

  /** Returns the job's state, its number of CPUs and its nodes. */
  String[] requireRunning(String id) throws IOException {
    ProcessRunner.Exit answer =
        programs.run(
            "squeue", List.of("--noheader", "--states=all", "--jobs=" + id, "--format=%T %C %N"));
    String[] fields = answer.out().strip().split(" ");
    if (!fields[0].equals("RUNNING")) {
      release();
      throw new BuildException(
          "The Slurm job %s has ended (%s).\n"
              + "What was built is kept. Build again, with a longer --time if it ran out.",
          id, fields[0].isEmpty() ? answer.err().strip() : fields[0]);
    }
    return fields;
  }

  /** The job lasts while salloc's command reads from Maven, so it ends even if Maven is killed. */
  private String request() throws IOException {
    List<String> line =
        new ArrayList<>(
            List.of(
                programs.find("salloc").toString(),
                "--job-name=cuda-maven-plugin",
                "--no-kill",
                "--immediate=600"));
    if (options.stream()
        .noneMatch(option -> option.matches("-[nNw].*|--(ntasks|nodes|nodelist).*"))) {
      line.add("--ntasks=" + (limit > 0 ? limit : USUAL_TASKS));
    }
    line.addAll(options);
    Collections.addAll(line, "/bin/sh", "-c", "echo " + GRANTED + "$SLURM_JOB_ID; exec cat");
    Runtime.getRuntime().addShutdownHook(new Thread(this::release));
    Process salloc = new ProcessBuilder(line).redirectErrorStream(true).start();
    shared.put("salloc", salloc);
    StringBuilder said = new StringBuilder();
    BufferedReader lines = salloc.inputReader(UTF_8);
    for (String text = lines.readLine(); text != null; text = lines.readLine()) {
      if (text.startsWith(GRANTED)) {
        shared.put("granted", text.substring(GRANTED.length()));
        return text("granted");
      } else if (text.contains("queued")) {
        reporter.info(text);
      }
      said.append(text).append('\n');
    }
    throw new BuildException(
        "Slurm has granted no allocation:\n"
            + "%sCheck slurmArgs. Its --immediate=SECONDS sets how long to wait.",
        said);
  }

  /** Gives back a job that was requested, or takes it out of the queue. */
  public void release() {
    shared.remove("permits");
    Object id = shared.remove("granted");
    if (shared.remove("salloc") instanceof Process salloc) {
      try {
        salloc.getOutputStream().close();
        if (id == null) {
          salloc.destroy();
        }
        salloc.waitFor(Duration.ofSeconds(10));
      } catch (IOException | InterruptedException _) {
        salloc.destroy();
      }
    }
  }
}
