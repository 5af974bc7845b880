package io.fatbin.cuda.toolchain.compiler;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What clang or GCC would run for some flags, from {@code -###}. It shows all that the flags leave
 * open: configuration files, the GCC, search paths and the linker.
 *
 * @param command the last command
 */
public record DryRun(ProcessRunner.Exit exit, List<String> command) {
  private static final String GCC = "Selected GCC installation";

  public static DryRun of(Tool tool, List<String> flags, Machine machine, ToolProbes probes) {
    List<String> arguments = Lists.concat(List.of("-###", "-v"), flags);
    String whole = String.join("\0", ResponseFiles.expand(flags, probes.directory()));
    String context = whole + (whole.contains("=native") ? machine.processorFeatures() : "");
    ProcessRunner.Exit exit =
        probes.ask(
            new Tool(tool.executable(), tool.identity() + context, tool.environment()),
            arguments,
            answer -> {
              List<Path> dependsOn = field(answer.text(), "Configuration file");
              for (Path gcc : field(answer.text(), GCC)) {
                dependsOn.add(gcc.resolve(".."));
                dependsOn.add(gcc);
              }
              return answer.succeeded() ? Optional.of(dependsOn) : Optional.empty();
            });
    int last = Math.max(exit.err().lastIndexOf("\n \""), exit.err().lastIndexOf("\n /"));
    List<String> command = last < 0 ? new ArrayList<>() : words(exit.err().substring(last + 1));
    // These name temporary files.
    command.removeIf(word -> word.startsWith("-plugin-opt=-fresolution="));
    int hostIr = command.indexOf("-fopenmp-host-ir-file-path");
    if (hostIr >= 0) {
      command.subList(hostIr, hostIr + 2).clear();
    }
    return new DryRun(exit, command);
  }

  /** The folder of the GCC whose headers and libraries are used. */
  Optional<Path> gcc() {
    return field(exit.err(), GCC).stream().findFirst();
  }

  String triple() {
    return field(exit.err(), "Target").stream().findFirst().map(Path::toString).orElse("");
  }

  /** The values of the lines that start with a name and a colon. */
  public static List<Path> field(String text, String name) {
    List<Path> values = new ArrayList<>();
    for (String line : text.split("\n")) {
      if (line.startsWith(name + ": ")) {
        values.add(Path.of(line.substring(name.length() + 2)));
      }
    }
    return values;
  }

  public static String firstErrors(ProcessRunner.Exit exit) {
    List<String> errors =
        exit.text().lines().filter(line -> line.contains("error")).limit(2).toList();
    return "  " + (errors.isEmpty() ? "exit code " + exit.code() : String.join("\n  ", errors));
  }

  /** The words of the first line. Clang quotes every word and GCC some, with backslashes inside. */
  private static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean quoted = false;
    for (int i = 1; i < text.length() && (quoted || text.charAt(i) != '\n'); i++) {
      char c = text.charAt(i);
      if (c == '"') {
        quoted = !quoted;
      } else if (c == ' ' && !quoted) {
        words.add(word.toString());
        word.setLength(0);
      } else {
        word.append(c == '\\' && i + 1 < text.length() ? text.charAt(++i) : c);
      }
    }
    words.add(word.toString());
    return words;
  }
}
