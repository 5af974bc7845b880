package io.fatbin.cuda.toolchain.compiler;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.provision.Provisioner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The host's compiler driver, C++ library and linker. Device passes take their headers, ABI and C++
 * library from it too.
 *
 * @param gcc the folder of the GCC whose C++ library is used
 * @param driver the clang or GCC that compiles host code and links
 * @param flags for every run of the driver
 * @param linkFlags for those that link
 * @param linker the linker's program, beside which the other binary utilities lie
 */
public record HostToolchain(
    String triple,
    Optional<Path> gcc,
    Tool driver,
    List<String> flags,
    List<String> linkFlags,
    Path linker) {
  /** Makes a program called {@code clang} behave as {@code clang++}. */
  public static final String CXX_MODE = "--driver-mode=g++";

  /** A provisioned C++ library is newer than that of the systems on which the binary will run. */
  private static final List<String> OWN_LIBRARY =
      List.of(
          "-static-libstdc++",
          "-static-libgcc",
          "-Wl,--exclude-libs,libstdc++.a:libgcc.a:libgcc_eh.a");

  /**
   * Describes what clang links with.
   *
   * @param gcc the GCC's folder, or empty for the one that clang picks
   */
  public static HostToolchain ofClang(
      Tool clang,
      Optional<Path> gcc,
      ToolchainRequest.Host choice,
      Machine machine,
      ToolProbes probes) {
    List<String> flags = new ArrayList<>(List.of(CXX_MODE));
    if (!choice.triple().isEmpty()) {
      flags.add("--target=" + choice.triple());
    }
    gcc.ifPresent(folder -> flags.add("--gcc-install-dir=" + folder));
    flags.addAll(sysroot(choice));
    DryRun run = link(clang, flags, machine, probes);
    List<String> linkFlags =
        run.gcc().filter(Provisioner::holds).isPresent() ? OWN_LIBRARY : List.of();
    Path linker = Path.of(run.command().getFirst());
    return new HostToolchain(run.triple(), run.gcc(), clang, List.copyOf(flags), linkFlags, linker);
  }

  /** Describes what a GCC links with. */
  static HostToolchain of(
      Gcc gcc, ToolchainRequest.Host choice, Machine machine, ToolProbes probes) {
    DryRun run = link(gcc.tool(), sysroot(choice), machine, probes);

    // As under clang; some distributions' GCC drops libraries that only other libraries need.
    List<String> linkFlags = new ArrayList<>(List.of("-Wl,--no-as-needed"));
    linkFlags.addAll(Provisioner.holds(gcc.folder()) ? OWN_LIBRARY : List.of());
    Path linker = program(gcc.tool(), "ld", machine, probes);
    return new HostToolchain(
        run.triple(), Optional.of(gcc.folder()), gcc.tool(), sysroot(choice), linkFlags, linker);
  }

  /** One of the programs that a GCC starts: its own, or else the first on PATH. */
  public static Path program(Tool gcc, String name, Machine machine, ToolProbes probes) {
    String answer = probes.ask(gcc, List.of("-print-prog-name=" + name)).out().strip();
    return answer.contains("/")
        ? Path.of(answer)
        : machine.programs(answer).stream().findFirst().orElse(Path.of(answer));
  }

  private static List<String> sysroot(ToolchainRequest.Host choice) {
    return choice.sysroot() == null ? List.of() : List.of("--sysroot=" + choice.sysroot());
  }

  private static DryRun link(Tool driver, List<String> flags, Machine machine, ToolProbes probes) {
    DryRun run = DryRun.of(driver, Lists.concat(flags, List.of("/dev/null")), machine, probes);
    if (!run.exit().succeeded() || run.command().isEmpty()) {
      throw new BuildException(
          """
          %s cannot use the host toolchain:
          %s
          Install g++, or check hostCompiler and targetTriple.\
          """,
          driver.executable(), DryRun.firstErrors(run.exit()));
    }
    return run;
  }

  /** The C++ library, in words. */
  public String library() {
    return gcc.map(folder -> "libstdc++ " + folder.getFileName() + " (" + folder.normalize() + ")")
        .orElse("no libstdc++");
  }
}
