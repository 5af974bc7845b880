package io.fatbin.cuda.driver.headers;

import io.fatbin.cuda.engine.Aid;
import io.fatbin.cuda.engine.Cache;
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commands that make and inspect one pass's preambles, and the flags that use one. */
final class PreambleCommands {
  private final Project project;
  private final Cache cache;
  private final Map<String, Command> known = new HashMap<>();

  PreambleCommands(Project project, Cache cache) {
    this.project = project;
    this.cache = cache;
  }

  Command precompile(Pass pass, PreambleTree.Preamble preamble, @Nullable Aid base)
      throws IOException {
    List<String> more =
        new ArrayList<>(List.of("-S", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp"));
    more.addAll(using(base, preamble));
    // A project's template may depend on what follows it, so it is not instantiated early.
    if (preamble.shared()) {
      more.addAll(List.of("-Xclang", "-fpch-instantiate-templates"));
    }
    return helper(pass, "precompile", preamble, more, preamble.text());
  }

  /** The command whose output {@link Footprint} reads. */
  Command inspect(Pass pass, PreambleTree.Preamble preamble, Aid made) throws IOException {
    List<String> more = new ArrayList<>(Footprint.FLAGS);
    more.addAll(using(made, preamble));
    // With -Werror, an unused function would fail it.
    more.add("-w");
    return helper(pass, "inspect", preamble, more, "\n");
  }

  List<String> using(@Nullable Aid aid, PreambleTree.Preamble preamble) {
    List<String> flags = new ArrayList<>();
    if (aid != null) {
      flags.addAll(List.of("-Xclang", "-include-pch", "-Xclang", aid.file().toString()));
    }
    // A preamble knows the project's headers by absolute paths, which must not reach the program.
    if (!preamble.shared()) {
      flags.add("-ffile-prefix-map=" + project.directory() + "/=");
    }
    return flags;
  }

  /** Warnings without the traces of a preamble: its place in include stacks, and absolute paths. */
  String withoutPreamble(String log) {
    return log.lines()
        .filter(line -> !line.startsWith("In file included from " + cache))
        .map(line -> line.replace(project.directory() + "/", "") + "\n")
        .collect(Collectors.joining());
  }

  private Command helper(
      Pass pass, String verb, PreambleTree.Preamble preamble, List<String> more, String text)
      throws IOException {
    String name = new Digest().add(pass.tool().identity()).addAll(more).add(text).finish();
    Command helper = known.get(name);
    if (helper == null) {
      helper =
          pass.command(
              new Label(verb, preamble.title(), pass.variant()),
              more,
              cache.textFile(text),
              List.of(),
              project.outputDirectory().resolve("state").resolve(name + ".helper"));
      known.put(name, helper);
    }
    return helper;
  }
}
