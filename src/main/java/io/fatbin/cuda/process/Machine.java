package io.fatbin.cuda.process;

import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The machine that runs the build: its environment variables, PATH and processor.
 *
 * @param environment its variables
 * @param root {@code /}, below which the usual installation folders lie; the tests move it
 */
public record Machine(Map<String, String> environment, Path root) {
  private static final List<String> FOR_COMPILERS =
      List.of(
          "CPATH",
          "C_INCLUDE_PATH",
          "CPLUS_INCLUDE_PATH",
          "LIBRARY_PATH",
          "LD_LIBRARY_PATH",
          "COMPILER_PATH",
          "GCC_EXEC_PREFIX",
          "CCC_OVERRIDE_OPTIONS",
          "CLANG_NO_DEFAULT_CONFIG",
          "SOURCE_DATE_EPOCH");

  public static Machine current() {
    return new Machine(System.getenv(), Path.of("/"));
  }

  /** Whether the plugin can compile on this operating system. */
  public static boolean canBuild() {
    return System.getProperty("os.name", "").equals("Linux");
  }

  /** The processor, as Linux names it. */
  public static String processor() {
    String arch = System.getProperty("os.arch", "");
    return arch.equals("amd64") ? "x86_64" : arch;
  }

  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  /** Every program of this name on PATH, in order. */
  public List<Path> programs(String name) {
    List<Path> found = new ArrayList<>();
    for (String folder : variable("PATH").orElse("").split(":")) {
      if (folder.startsWith("/") && isProgram(Path.of(folder, name))) {
        found.add(Path.of(folder, name));
      }
    }
    return found;
  }

  /** What {@code -march=native} stands for. */
  public String processorFeatures() {
    try (Stream<String> lines = Files.lines(root.resolve("proc/cpuinfo"))) {
      return lines
          .takeWhile(line -> !line.isEmpty())
          .filter(line -> line.matches("(model|cpu family|flags|Features|CPU part).*"))
          .collect(Collectors.joining("\n"));
    } catch (IOException e) {
      throw new BuildException(
          e, "The processor that 'native' stands for is not known. Name it in the flag.");
    }
  }

  /** The variables that a compiler and its linker are given. All others are withheld. */
  public Map<String, String> compilerVariables() {
    Map<String, String> variables = new TreeMap<>(heapVariables());
    for (String name : FOR_COMPILERS) {
      variable(name).ifPresent(value -> variables.put(name, value));
    }
    return variables;
  }

  /** Huge pages for its heap save a compiler a twentieth of its time, or more. */
  public Map<String, String> heapVariables() {
    return Map.of("GLIBC_TUNABLES", variable("GLIBC_TUNABLES").orElse("glibc.malloc.hugetlb=1"));
  }

  /** A compiler cache in a compiler's place would put a second cache behind the plugin's own. */
  public static boolean isCompilerCache(Path program) {
    Path real = Folders.real(program);
    return real.endsWith("ccache") || real.endsWith("sccache");
  }

  public static boolean isProgram(Path file) {
    return file.toFile().isFile() && file.toFile().canExecute();
  }
}
