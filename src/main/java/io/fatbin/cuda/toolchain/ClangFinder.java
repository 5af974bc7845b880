package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.Probes;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the clangs that a build may use. */
final class ClangFinder {
  static final int OLDEST = 19;
  static final int NEWEST = 23;

  private final Machine machine;
  private final Probes probes;

  ClangFinder(Machine machine, Probes probes) {
    this.machine = machine;
    this.probes = probes;
  }

  /** The configured clang, or else all that are installed, the most suitable first. Never empty. */
  List<Clang> find(@Nullable String clangPath) {
    if (clangPath != null) {
      return List.of(named(clangPath));
    }
    List<Clang> clangs = new ArrayList<>();
    Set<Path> seen = new HashSet<>();
    for (Path executable : candidates()) {
      Path real = Folders.real(executable);
      // A compiler cache in clang's place would put a second cache behind the plugin's own.
      if (!real.endsWith("ccache") && !real.endsWith("sccache") && seen.add(real)) {
        Clang.probe(executable, machine, probes).ifPresent(clangs::add);
      }
    }
    List<Clang> usable = new ArrayList<>(clangs);
    usable.removeIf(clang -> clang.major() < OLDEST);
    if (usable.isEmpty()) {
      throw new BuildException(
          "No clang "
              + OLDEST
              + " or newer was found on PATH or in /usr/lib/llvm-*."
              + (clangs.isEmpty() ? "" : " Too old: " + Words.join(clangs) + ".")
              + "\n"
              + "Install one (apt-get install clang-22, or conda's clangxx), or set clangPath"
              + " (-Dcuda.clangPath=...).");
    }
    // One that is newer than those tested is the last resort.
    usable.sort(
        Comparator.comparingInt(clang -> clang.major() > NEWEST ? clang.major() : -clang.major()));
    return usable;
  }

  private List<Path> candidates() {
    List<Path> found = machine.programs("clang++");
    for (int major = OLDEST; major <= NEWEST + 4; major++) {
      found.addAll(machine.programs("clang++-" + major));
      Path installed = machine.root().resolve("usr/lib/llvm-" + major + "/bin/clang++");
      if (Machine.isProgram(installed)) {
        found.add(installed);
      }
    }
    return found;
  }

  private Clang named(String clangPath) {
    Path path = Path.of(clangPath);
    List<Path> places =
        clangPath.contains("/")
            ? List.of(path, path.resolve("clang++"), path.resolve("bin/clang++"))
            : machine.programs(clangPath);
    String remedy =
        "\nSet clangPath to a clang++ of version "
            + OLDEST
            + " to "
            + NEWEST
            + ", or remove it to have one found.";
    Path executable =
        places.stream()
            .filter(Machine::isProgram)
            .findFirst()
            .orElseThrow(
                () ->
                    new BuildException(
                        "clangPath is " + clangPath + ", but there is no such program." + remedy));
    Clang clang =
        Clang.probe(executable, machine, probes)
            .orElseThrow(
                () ->
                    new BuildException(
                        "clangPath is "
                            + clangPath
                            + ", which does not answer --version as clang does."
                            + remedy));
    if (clang.major() < OLDEST) {
      throw new BuildException("clangPath names " + clang + ", which is too old." + remedy);
    }
    return clang;
  }
}
