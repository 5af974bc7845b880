package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.Probes;
import io.fatbin.cuda.engine.Runner;
import io.fatbin.cuda.engine.Tool;
import io.fatbin.cuda.model.BuildException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The side of a toolchain that every pass shares: device passes take their headers, ABI and C++
 * library from it too.
 *
 * @param gcc the folder of the GCC whose C++ library is used
 * @param flags what makes clang use it
 * @param linker the linker's program, beside which the other binary utilities lie
 */
public record HostToolchain(String triple, Optional<Path> gcc, List<String> flags, Path linker) {
  /**
   * Describes what clang links with.
   *
   * @param gcc the GCC's folder, or empty for the one that clang picks
   */
  static HostToolchain of(Clang clang, Optional<Path> gcc, Machine machine, Probes probes) {
    List<String> flags = new ArrayList<>(List.of(Clang.CXX_MODE));
    gcc.ifPresent(folder -> flags.add("--gcc-install-dir=" + folder));
    List<String> link = new ArrayList<>(flags);
    link.add("/dev/null");
    DryRun run = DryRun.of(clang, link, machine, probes);
    if (!run.exit().succeeded() || run.command().isEmpty()) {
      throw new BuildException(
          clang
              + " cannot use the host toolchain:\n"
              + ToolchainFinder.firstErrors(run.exit())
              + "\nInstall g++, or set hostCompiler to one.");
    }
    return new HostToolchain(
        run.triple(), run.gcc(), List.copyOf(flags), Path.of(run.command().get(0)));
  }

  /** The installation folder of a GCC that is given by path or by name; empty if it is no GCC. */
  static Optional<Path> folderOf(String compiler, Machine machine, Probes probes) {
    for (Path gcc :
        compiler.contains("/") ? List.of(Path.of(compiler)) : machine.programs(compiler)) {
      Runner.Exit exit = probes.ask(Tool.of(gcc), List.of("-print-libgcc-file-name"));
      if (exit.succeeded() && exit.out().startsWith("/")) {
        return Optional.of(Folders.real(Path.of(exit.out().strip()).resolveSibling("")));
      }
    }
    return Optional.empty();
  }

  /** The C++ library, in words. */
  public String library() {
    return gcc.map(folder -> "libstdc++ " + folder.getFileName() + " (" + folder.normalize() + ")")
        .orElse("no libstdc++");
  }
}
