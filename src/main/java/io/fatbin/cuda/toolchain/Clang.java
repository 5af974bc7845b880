package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.Probes;
import io.fatbin.cuda.engine.Runner;
import io.fatbin.cuda.engine.Stamp;
import io.fatbin.cuda.engine.Tool;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An installed clang. */
public record Clang(Tool tool, String version, int major) {
  /** Makes a program called {@code clang} behave as {@code clang++}. */
  public static final String CXX_MODE = "--driver-mode=g++";

  /** The variables that change what clang or its linker make. */
  private static final List<String> VARIABLES =
      List.of(
          "CPATH",
          "C_INCLUDE_PATH",
          "CPLUS_INCLUDE_PATH",
          "LIBRARY_PATH",
          "COMPILER_PATH",
          "CCC_OVERRIDE_OPTIONS",
          "CLANG_NO_DEFAULT_CONFIG",
          "SOURCE_DATE_EPOCH");

  private static final Pattern VERSION = Pattern.compile("clang version ((\\d{1,3})[.\\d]*)");

  /** Asks a program what it is; empty if it is no working clang. */
  static Optional<Clang> probe(Path executable, Machine machine, Probes probes) {
    Map<String, String> environment = new TreeMap<>();
    for (String name : VARIABLES) {
      machine.variable(name).ifPresent(value -> environment.put(name, value));
    }
    // Huge pages for its heap save clang a twentieth of its time.
    environment.put(
        "GLIBC_TUNABLES", machine.variable("GLIBC_TUNABLES").orElse("glibc.malloc.hugetlb=1"));
    // The linker would make an rpath of it.
    environment.put("LD_RUN_PATH", "");
    String file = Stamp.describe(List.of(executable));
    Runner.Exit exit =
        probes.ask(
            new Tool(executable, file, environment),
            List.of(CXX_MODE, "--version"),
            answer -> {
              List<Path> witnesses = parts(answer.text());
              // A new configuration file shows in the time of the folder.
              witnesses.addAll(DryRun.field(answer.text(), "InstalledDir"));
              return answer.succeeded() ? Optional.of(witnesses) : Optional.empty();
            });
    Matcher version = VERSION.matcher(exit.text());
    if (!exit.succeeded() || !version.find()) {
      return Optional.empty();
    }
    Tool tool =
        new Tool(executable, file + exit.text() + Stamp.describe(parts(exit.text())), environment);
    return Optional.of(new Clang(tool, version.group(1), Integer.parseInt(version.group(2))));
  }

  /** The files that are the compiler, behind any link or script that starts it. */
  private static List<Path> parts(String versionText) {
    List<Path> parts = DryRun.field(versionText, "Configuration file");
    Matcher version = VERSION.matcher(versionText);
    if (version.find()) {
      String series = version.group(1).replaceFirst("^(\\d+\\.\\d+).*", "$1");
      for (Path bin : DryRun.field(versionText, "InstalledDir")) {
        parts.add(bin.resolve("clang"));
        parts.add(bin.resolveSibling("lib/libclang-cpp.so." + series));
        parts.add(bin.resolveSibling("lib/libLLVM.so." + series));
      }
    }
    return parts;
  }

  @Override
  public String toString() {
    return "clang " + version + " (" + tool.executable() + ")";
  }
}
