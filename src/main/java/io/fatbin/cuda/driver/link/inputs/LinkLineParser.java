package io.fatbin.cuda.driver.link.inputs;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Parses a linker's arguments into the objects and libraries that the linker would open. */
public final class LinkLineParser {
  /**
   * A file on the line.
   *
   * @param whole for an archive, whether every member is linked
   */
  public record Input(Path file, boolean whole) {}

  private final List<Input> inputs = new ArrayList<>();
  private final Set<String> undefined = new HashSet<>(Set.of("main"));

  public LinkLineParser(List<String> arguments, List<Path> folders, Predicate<Path> exists) {
    List<String> words = new ArrayList<>();
    for (String argument : arguments) {
      boolean joined = argument.startsWith("-Wl,");
      words.addAll(joined ? List.of(argument.substring(4).split(",")) : List.of(argument));
    }
    words.removeIf(word -> word.equals("-Xlinker"));
    boolean whole = false;
    boolean onlyStatic = false;
    Deque<Boolean> pushed = new ArrayDeque<>();
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (word.matches("-l|-u|--undefined") && i + 1 < words.size()) {
        word = word.replace("--undefined", "-u") + words.get(++i);
      }
      if (word.matches("--?(no-)?whole-archive")) {
        whole = !word.contains("no-");
      } else if (word.matches("--?push-state")) {
        pushed.push(whole);
        pushed.push(onlyStatic);
      } else if (word.matches("--?pop-state") && !pushed.isEmpty()) {
        onlyStatic = pushed.pop();
        whole = pushed.pop();
      } else if (word.matches("-static|-Bstatic|-Bdynamic")) {
        onlyStatic = word.endsWith("static");
      } else if (word.startsWith("-u") || word.startsWith("--undefined=")) {
        undefined.add(word.replaceFirst("^-u|^--undefined=", ""));
      } else {
        List<String> suffixes = onlyStatic ? List.of(".a") : List.of(".so", ".a");
        for (Path file :
            word.startsWith("-l")
                ? LibrarySearch.places(word.substring(2), folders, suffixes)
                : List.of(Path.of(word))) {
          if (LibrarySearch.isFile(file.toString()) && exists.test(file)) {
            inputs.add(new Input(file, whole));
            break;
          }
        }
      }
    }
  }

  public List<Input> inputs() {
    return inputs;
  }

  /** The symbols that are needed from the start. */
  public Set<String> undefined() {
    return undefined;
  }
}
