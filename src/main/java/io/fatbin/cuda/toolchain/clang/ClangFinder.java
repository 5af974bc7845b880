package io.fatbin.cuda.toolchain.clang;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.support.Versions;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the clangs that a build may use. */
public final class ClangFinder {
  static final int OLDEST = 19;
  public static final int NEWEST = 23;

  private final Machine machine;
  private final ToolProbes probes;

  public ClangFinder(Machine machine, ToolProbes probes) {
    this.machine = machine;
    this.probes = probes;
  }

  /**
   * The configured clang, or else all that are installed, the most suitable first.
   *
   * @param version what their versions must begin with, or empty
   * @param problems is told why there is none, unless a version was asked for
   */
  public List<Clang> find(
      @Nullable String clangPath, String version, Toolkit toolkit, List<String> problems) {
    if (!version.isEmpty() && Integer.parseInt(version.split("\\.")[0]) < OLDEST) {
      throw BuildException.badValue(
          "clangVersion", version, "a version from " + OLDEST + " to " + NEWEST);
    }
    if (clangPath != null) {
      Clang clang = named(clangPath);
      if (!Versions.matches(clang.version(), version)) {
        throw new BuildException(
            "clangPath names %s, but clangVersion is %s.\nRemove one of them.", clang, version);
      }
      return List.of(clang);
    }
    List<Clang> clangs = new ArrayList<>();
    Set<Path> seen = new HashSet<>();
    List<Path> executables = candidates(toolkit);
    executables.removeIf(each -> Machine.isCompilerCache(each) || !seen.add(Folders.real(each)));
    probes.askAhead(executables, each -> Clang.probe(each, machine, probes));
    for (Path executable : executables) {
      Clang.probe(executable, machine, probes).ifPresent(clangs::add);
    }
    List<Clang> usable = new ArrayList<>(clangs);
    usable.removeIf(clang -> clang.major() < OLDEST || !Versions.matches(clang.version(), version));
    if (usable.isEmpty() && version.isEmpty()) {
      String tooOld = clangs.isEmpty() ? "" : " Too old: " + Lists.join(clangs) + ".";
      problems.add(
          "No clang " + OLDEST + " or newer was found on PATH or in /usr/lib/llvm-*." + tooOld);
    }
    // One that is newer than those tested is the last resort.
    usable.sort(
        Comparator.comparingInt(clang -> clang.major() > NEWEST ? clang.major() : -clang.major()));
    return List.copyOf(usable);
  }

  private List<Path> candidates(Toolkit toolkit) {
    List<Path> found = machine.programs("clang++");
    toolkit.vendor().ownClang(toolkit).ifPresent(own -> found.addFirst(own));
    for (int major = OLDEST; major <= NEWEST + 4; major++) {
      found.addAll(machine.programs("clang++-" + major));
      Path installed = machine.root().resolve("usr/lib/llvm-" + major + "/bin/clang++");
      if (Machine.isProgram(installed)) {
        found.add(installed);
      }
    }
    return found;
  }

  public Clang named(String clangPath) {
    Path path = Path.of(clangPath);
    List<Path> places =
        clangPath.contains("/")
            ? List.of(path, path.resolve("clang++"), path.resolve("bin/clang++"))
            : machine.programs(clangPath);
    String remedy =
        "\nSet clangPath to a clang++ of version %s to %s, or remove it to have one found."
            .formatted(OLDEST, NEWEST);
    Path executable = places.stream().filter(Machine::isProgram).findFirst().orElse(null);
    if (executable == null) {
      throw new BuildException(
          "clangPath is %s, but there is no such program.%s", clangPath, remedy);
    }
    Clang clang = Clang.probe(executable, machine, probes).orElse(null);
    if (clang == null) {
      throw new BuildException(
          "clangPath is %s, which does not answer --version as clang does.%s", clangPath, remedy);
    }
    if (clang.major() < OLDEST) {
      throw new BuildException("clangPath names %s, which is too old.%s", clang, remedy);
    }
    return clang;
  }
}
