package io.fatbin.cuda.toolchain.toolkit;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.support.Reporter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the toolkit's programs, such as ptxas. One that it lacks is taken from PATH, if that one
 * has the same version.
 */
public final class ToolkitPrograms {
  private static final Pattern BUILD = Pattern.compile(", V\\d+\\.\\d+\\.(\\d+)");
  private static final Pattern ARCH = Pattern.compile("'sm_(\\d+[af]?)'");

  private final Toolkit toolkit;
  private final Machine machine;
  private final ToolProbes probes;
  private final Reporter reporter;
  private final Map<String, Tool> found = new ConcurrentHashMap<>();

  public ToolkitPrograms(Toolkit toolkit, Machine machine, ToolProbes probes, Reporter reporter) {
    this.toolkit = toolkit;
    this.machine = machine;
    this.probes = probes;
    this.reporter = reporter;
  }

  public Toolkit toolkit() {
    return toolkit;
  }

  public Tool get(String name) {
    return found.computeIfAbsent(name, key -> find(name).with(machine.heapVariables()));
  }

  /** The last part of the version of the toolkit's programs: 88 of 13.0.88. */
  public String buildNumber() {
    Matcher build = BUILD.matcher(probes.ask(get("ptxas"), List.of("--version")).text());
    return build.find() ? build.group(1) : "0";
  }

  /** What changes when one of the programs that a build may run does. */
  public String identity() {
    List<Path> candidates = new ArrayList<>();
    for (String name : List.of("ptxas", "fatbinary", "nvlink")) {
      candidates.addAll(own(name).map(List::of).orElseGet(() -> machine.programs(name)));
    }
    return Fingerprint.ofInstalled(candidates);
  }

  /** The archs that the toolkit can assemble, oldest first. */
  List<GpuArch> archs() {
    Tool ptxas = get("ptxas");
    String help = probes.ask(ptxas, List.of("--help")).text();
    Set<GpuArch> archs = new TreeSet<>();
    for (Matcher arch = ARCH.matcher(help); arch.find(); ) {
      GpuArch.parse(arch.group(1)).ifPresent(archs::add);
    }
    if (archs.isEmpty()) {
      throw new BuildException(
          "%s does not work: %s\nInstall the toolkit again, or set cudaPath to another.",
          ptxas.executable(), help.strip().lines().findFirst().orElse("it prints nothing"));
    }
    return List.copyOf(archs);
  }

  Optional<Path> own(String name) {
    return Folders.find(toolkit.binFolders(), name)
        .or(() -> Folders.find(List.of(toolkit.nvvm().resolve("bin")), name));
  }

  private Tool find(String name) {
    Optional<Path> own = own(name);
    if (own.isPresent()) {
      return Tool.of(own.get());
    }
    List<Path> others = machine.programs(name);
    for (Path other : others) {
      ProcessRunner.Exit exit = probes.ask(Tool.of(other), List.of("--version"));
      if (exit.succeeded() && exit.text().contains("release " + toolkit.version() + ",")) {
        reporter.infoOnce(
            toolkit + " has no " + name + "; using " + other + ", which has the same version.");
        return Tool.of(other);
      }
    }
    List<Path> bin = toolkit.binFolders();
    String folders = bin.isEmpty() ? toolkit.home().resolve("bin").toString() : Lists.join(bin);
    String onPath =
        ".\nOn PATH, but not of version " + toolkit.version() + ": " + Lists.join(others) + ".";
    throw new BuildException(
        "%s has no %s. Looked in: %s%s\n"
            + "Install the toolkit's compiler tools, or set cudaPath to a toolkit that has them.",
        toolkit, name, folders, others.isEmpty() ? ", and on PATH." : onPath);
  }
}
