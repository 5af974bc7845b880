package io.fatbin.cuda.engine.slurm;

import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/**
 * Makes sure that nodes see the same files as this machine. Each is compared once for each node.
 */
final class NodeCheck {
  private static final int FILES_AT_ONCE = 400;

  private final Steps steps;
  private final Map<Path, String> here = new ConcurrentHashMap<>();
  private final Map<String, Set<Path>> compared = new ConcurrentHashMap<>();

  NodeCheck(Steps steps) {
    this.steps = steps;
  }

  /** Fails if a file differs on a node. Returns false if the node cannot be reached. */
  boolean compare(String job, String node, Collection<Path> files) throws IOException {
    Set<Path> done = compared.computeIfAbsent(node, _ -> new HashSet<>());
    synchronized (done) {
      List<Path> left = files.stream().filter(file -> !done.contains(file)).distinct().toList();
      for (List<Path> some : left.stream().gather(Gatherers.windowFixed(FILES_AT_ONCE)).toList()) {
        Set<Path> folders =
            some.stream().map(file -> file.resolveSibling("")).collect(Collectors.toSet());
        Steps.Result result = run(job, node, cksum(some), folders);
        if (result.lost()) {
          return false;
        }
        requireEqual(node, some, checksums(result.exit()));
        done.addAll(some);
      }
      return true;
    }
  }

  /** Has a node open every folder below some, so that it sees files that were just replaced. */
  boolean refresh(String job, String node, Collection<Path> roots) throws IOException {
    List<String> find = new ArrayList<>(List.of("find", "-H"));
    roots.forEach(root -> find.add(root.toString()));
    Collections.addAll(find, "-mindepth", "1", "-name", ".*", "-prune", "-false");
    return !run(job, node, find, List.of()).lost();
  }

  private Steps.Result run(String job, String node, List<String> line, Collection<Path> folders)
      throws IOException {
    return steps.run(
        Steps.within(job, "--overlap", "--nodelist=" + node, "--job-name=cuda-check"),
        line,
        Path.of("/"),
        folders,
        "");
  }

  private void requireEqual(String node, List<Path> files, Map<Path, String> there)
      throws IOException {
    if (!here.keySet().containsAll(files)) {
      here.putAll(checksums(new LocalProcesses().run(cksum(files), Path.of("/"), Map.of())));
    }
    for (Path file : files) {
      if (!Objects.equals(here.get(file), there.get(file))) {
        throw new BuildException(
            "The node %s %s %s.\n"
                + "Every node must have the same checkout, cacheDirectory, tools and system headers"
                + " as this machine, at the same paths. Leave others out with --exclude in"
                + " slurmArgs.",
            node, there.containsKey(file) ? "has another" : "does not see", file);
      }
    }
  }

  private static List<String> cksum(List<Path> files) {
    return Lists.concat(List.of("cksum"), files.stream().map(Path::toString).toList());
  }

  private static Map<Path, String> checksums(ProcessRunner.Exit cksum) {
    Map<Path, String> sums = new HashMap<>();
    cksum
        .out()
        .lines()
        .map(line -> line.split(" ", 3))
        .filter(fields -> fields.length == 3)
        .forEach(fields -> sums.put(Path.of(fields[2]), fields[0] + " " + fields[1]));
    return sums;
  }
}
