package io.fatbin.cuda.engine.slurm;

import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts Slurm's own programs. */
public record SlurmPrograms(Machine machine) {
  /** Srun cancels its step when it is asked to stop, but not when it is killed. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  Path find(String name) {
    return machine.programs(name).stream()
        .findFirst()
        .orElseThrow(() ->
            new BuildException(
                "executor is slurm, but %s is not on PATH.\n"
                    + "Run Maven on a cluster's login node, or set executor=local.",
                name));
  }

  /** The job that Maven was started in. */
  Optional<String> enclosingJob() {
    return machine.variable("SLURM_JOB_ID");
  }

  /** Runs one, without the variables by which the enclosing job would set its options. */
  ProcessRunner.Exit run(String name, List<String> arguments) throws IOException {
    Map<String, String> removed = new HashMap<>();
    for (String variable : machine.environment().keySet()) {
      if (variable.matches("(SRUN|SQUEUE|SCANCEL|SLURM(?!_CONF|_JWT|_CLUSTERS))_.*")) {
        removed.put(variable, "");
      }
    }
    return new LocalProcesses(GRACE)
        .run(Lists.concat(List.of(find(name).toString()), arguments), Path.of("/"), removed);
  }

  /** The lines that one prints. */
  List<String> ask(String name, String... arguments) throws IOException {
    return run(name, List.of(arguments)).out().lines().map(String::strip).toList();
  }
}
