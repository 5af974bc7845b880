package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.Probes;
import io.fatbin.cuda.engine.Runner;
import io.fatbin.cuda.engine.Tool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What clang would run for some flags, from {@code -###}. It shows all that the flags leave open:
 * configuration files, the GCC, search paths and the linker.
 *
 * @param command the last command
 */
public record DryRun(Runner.Exit exit, List<String> command) {
  private static final String GCC = "Selected GCC installation";

  static DryRun of(Clang clang, List<String> flags, Machine machine, Probes probes) {
    List<String> arguments = new ArrayList<>(List.of("-###", "-v"));
    arguments.addAll(flags);
    Tool tool = clang.tool();
    String context = String.join(" ", flags).contains("=native") ? machine.processorFeatures() : "";
    // The linker is sought on PATH, and a relative path means something else in each folder.
    context += machine.variable("PATH").orElse("");
    Runner.Exit exit =
        probes.ask(
            new Tool(tool.executable(), tool.identity() + context, tool.environment()),
            arguments,
            answer -> {
              List<Path> witnesses = field(answer.text(), "Configuration file");
              for (Path gcc : field(answer.text(), GCC)) {
                witnesses.add(gcc.resolve(".."));
                witnesses.add(gcc);
              }
              for (String flag : flags) {
                if (flag.startsWith("@")) {
                  witnesses.add(Path.of(flag.substring(1)));
                }
              }
              return answer.succeeded() ? Optional.of(witnesses) : Optional.empty();
            });
    int last = exit.err().lastIndexOf("\n \"");
    return new DryRun(exit, last < 0 ? List.of() : words(exit.err().substring(last + 1)));
  }

  /** The folder of the GCC whose headers and libraries are used. */
  Optional<Path> gcc() {
    return field(exit.err(), GCC).stream().findFirst();
  }

  String triple() {
    return field(exit.err(), "Target").stream().findFirst().map(Path::toString).orElse("");
  }

  /** The values of the lines that start with a name and a colon. */
  static List<Path> field(String text, String name) {
    List<Path> values = new ArrayList<>();
    for (String line : text.split("\n")) {
      if (line.startsWith(name + ": ")) {
        values.add(Path.of(line.substring(name.length() + 2)));
      }
    }
    return values;
  }

  /** Clang quotes every word, with backslashes inside. */
  private static List<String> words(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (word == null) {
        word = c == '"' ? new StringBuilder() : null;
      } else if (c == '"') {
        words.add(word.toString());
        word = null;
      } else {
        word.append(c == '\\' && i + 1 < line.length() ? line.charAt(++i) : c);
      }
    }
    return words;
  }
}
