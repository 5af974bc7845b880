package io.fatbin.cuda.engine;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A job that runs a program, without a shell, in the module's folder.
 *
 * @param arguments one that equals an output is redirected to a temporary name while the program
 *     runs, so that an output is whole or absent
 * @param texts small files that are written first, such as response files
 * @param discovery reads further inputs from the program's standard output
 * @param shortcut a faster way to the same outputs
 */
public record Command(
    Label label,
    Tool tool,
    List<String> arguments,
    List<Path> inputs,
    List<Path> outputs,
    Map<Path, String> texts,
    @Nullable Discovery discovery,
    @Nullable Shortcut shortcut)
    implements Task {

  public Command(
      Label label, Tool tool, List<String> arguments, List<Path> inputs, List<Path> outputs) {
    this(label, tool, arguments, inputs, outputs, Map.of(), null, null);
  }

  public Command withText(Path file, String text) {
    Map<Path, String> all = new TreeMap<>(texts);
    all.put(file, text);
    return new Command(label, tool, arguments, inputs, outputs, all, discovery, shortcut);
  }

  public Command withDiscovery(Discovery next) {
    return new Command(label, tool, arguments, inputs, outputs, texts, next, shortcut);
  }

  public Command withShortcut(Shortcut next) {
    return new Command(label, tool, arguments, inputs, outputs, texts, discovery, next);
  }

  /** This command with more arguments at its end. */
  public Command plus(List<String> more) {
    List<String> all = new ArrayList<>(arguments);
    all.addAll(more);
    return new Command(label, tool, all, inputs, outputs, texts, discovery, shortcut);
  }

  /** The program and its arguments. */
  public List<String> line() {
    List<String> line = new ArrayList<>(List.of(tool.executable().toString()));
    line.addAll(arguments);
    return line;
  }

  /** The line as one would type it into a shell. */
  public String quoted() {
    StringJoiner text = new StringJoiner(" ");
    for (String word : line()) {
      text.add(word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'");
    }
    return text.toString();
  }

  @Override
  public String recipe() {
    return new Digest()
        .add(tool.identity())
        .add(tool.environment().isEmpty() ? "" : new TreeMap<>(tool.environment()).toString())
        .addAll(arguments)
        .addAll(texts.values())
        .add(shortcut == null ? "" : shortcut.influence())
        .addAll(outputs)
        .finish();
  }
}
