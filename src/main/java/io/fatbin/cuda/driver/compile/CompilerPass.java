package io.fatbin.cuda.driver.compile;

import io.fatbin.cuda.driver.includes.Depfile;
import io.fatbin.cuda.driver.includes.HeaderDependencies;
import io.fatbin.cuda.driver.includes.HeaderSearchPath;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The tool and flags with which clang or GCC compiles one language, for the host or for one arch.
 *
 * @param variant the arch, or {@code host}
 * @param flags all but what concerns a single source
 * @param frontEnd the arguments that they give {@code clang -cc1}
 * @param preambles whether it can use precompiled headers (preambles)
 */
public record CompilerPass(
    String variant,
    Tool tool,
    List<String> flags,
    HeaderSearchPath search,
    HeaderDependencies dependencies,
    List<String> frontEnd,
    boolean preambles) {
  public static final String HOST = "host";

  /** Has clang print IR with nothing optimized away. */
  public static final List<String> UNOPTIMIZED_IR =
      List.of("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes");

  /** The parameters that reach a pass's flags as they are. */
  public static final String PARAMETERS =
      "standard, cStandard, compilerArgs, hostArgs, deviceArgs and archArgs";

  private static final Pattern FORCED_HEADER = Pattern.compile("@|(-Wp,)?--?(include|imacros)");

  /**
   * Whether a pass can use preambles. Full debug information would lack a precompiled header's
   * using declarations, and a header that the user forces in would become part of every preamble.
   *
   * @param frontEnd the arguments of {@code clang -cc1}
   */
  public static boolean allowsPreambles(List<String> frontEnd, List<String> userFlags) {
    return frontEnd.stream().noneMatch(CompilerPass::isFullDebugInfo)
        && userFlags.stream().noneMatch(flag -> FORCED_HEADER.matcher(flag).lookingAt());
  }

  private static boolean isFullDebugInfo(String flag) {
    return flag.startsWith("-debug-info-kind=") && !flag.startsWith("-debug-info-kind=line-");
  }

  /** This pass as a run of clang's front end alone. A command must add the action. */
  public CompilerPass withoutDriver() {
    List<String> own = new ArrayList<>(frontEnd.subList(1, frontEnd.size() - 1));
    for (String ofProbe : List.of("-main-file-name", "-o")) {
      int at = own.indexOf(ofProbe);
      own.subList(at, at + 2).clear();
    }
    own.removeAll(List.of("-emit-llvm-bc", "-v"));
    Tool clang = new Tool(Path.of(frontEnd.getFirst()), tool.identity(), tool.environment());
    return new CompilerPass(variant, clang, own, search, dependencies, frontEnd, preambles);
  }

  public boolean hasDriver() {
    return !flags.getFirst().equals("-cc1");
  }

  /** The arguments that get these to the front end. */
  public List<String> toFrontEnd(String... arguments) {
    List<String> forwarded = new ArrayList<>();
    for (String argument : arguments) {
      forwarded.addAll(hasDriver() ? List.of("-Xclang", argument) : List.of(argument));
    }
    return forwarded;
  }

  public boolean isOpenMpDevice() {
    return frontEnd.contains("-fopenmp-is-target-device");
  }

  public boolean isHost() {
    return variant.equals(HOST);
  }

  /** Equal for the passes of one language that find the same headers and macros. */
  public String headerView() {
    return String.join("\n", dependencies.userFlags());
  }

  /** The command line that an editor needs to understand a source. */
  public List<String> editorLine(Path source) {
    return Lists.concat(
        List.of(tool.executable().toString()), flags, List.of("-c", source.toString()));
  }

  /** A compile of one file whose headers are tracked. */
  public Command command(
      Label label, List<String> more, Path source, List<Path> otherInputs, Path output) {
    List<String> arguments = Lists.concat(flags, more);
    if (hasDriver()) {
      arguments.addAll(Depfile.FLAGS);
    } else {
      arguments.addAll(Depfile.FRONT_END_FLAGS);
      arguments.addAll(List.of("-main-file-name", String.valueOf(source.getFileName())));
    }
    arguments.addAll(List.of(source.toString(), "-o", output.toString()));
    List<Path> inputs = Lists.concat(List.of(source), otherInputs);
    return new Command(label, tool, arguments, inputs, List.of(output))
        .withDependencies(dependencies);
  }
}
