package io.fatbin.cuda.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Slurm on this machine, in a network namespace of its own. */
public final class Cluster implements AutoCloseable {
  private final Path folder;
  private final Process process;

  /** Starts it. The node n3 does not see the hidden folder. */
  public Cluster(Path folder, Path hidden) throws IOException {
    this.folder = Files.createDirectories(folder);
    process =
        new ProcessBuilder(
                "unshare",
                "--net",
                "sh",
                "src/test/resources/slurm/cluster",
                folder.toString(),
                "2",
                hidden.toString())
            .redirectErrorStream(true)
            .start();
    assertEquals("see " + folder.resolve("log"), "ready", process.inputReader().readLine());
  }

  /** A command line that runs a program where it can reach the cluster. */
  public List<String> inside(List<String> line) {
    return Lists.concat(
        List.of(
            "nsenter",
            "--net",
            "--target",
            Long.toString(process.pid()),
            "env",
            "SLURM_CONF=" + folder.resolve("slurm.conf")),
        line);
  }

  public String run(String... line) throws IOException {
    return Tools.run(folder, inside(List.of(line)).toArray());
  }

  /** Kills a node's daemon and all that runs there. */
  public void kill(String node) throws IOException {
    String mark = "SLURMD_NODENAME=" + node + "\0";
    ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve(node + ".pid")).strip()))
        .orElseThrow()
        .destroyForcibly();
    for (ProcessHandle each : ProcessHandle.allProcesses().toList()) {
      String environment = environment(each);
      if (environment.contains(mark) && environment.contains(folder.toString())) {
        each.descendants().forEach(ProcessHandle::destroyForcibly);
        each.destroyForcibly();
      }
    }
  }

  private static String environment(ProcessHandle process) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ")), UTF_8);
    } catch (IOException _) {
      return "";
    }
  }

  @Override
  public void close() {
    ProcessHandle.allProcesses()
        .filter(each -> environment(each).contains("SLURM_CONF=" + folder))
        .forEach(ProcessHandle::destroyForcibly);
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
