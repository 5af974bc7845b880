package io.fatbin.cuda.driver.pch;

import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commands that make and inspect precompiled headers, and the flags that use one. */
final class PreambleCommands {
  private final Project project;
  private final LocalCache cache;
  private final Map<String, Command> known = new HashMap<>();

  PreambleCommands(Project project, LocalCache cache) {
    this.project = project;
    this.cache = cache;
  }

  Command precompile(CompilerPass pass, Preamble preamble, @Nullable HelperOutput base)
      throws IOException {
    List<String> more = new ArrayList<>(pass.hasDriver() ? List.of("-S") : List.of());
    more.addAll(pass.toFrontEnd("-emit-pch", "-fno-pch-timestamp", "-fpch-instantiate-templates"));
    if (base != null) {
      more.addAll(using(pass, base));
    }
    return helper(pass, "precompile", preamble, more, preamble.text());
  }

  /** The command whose output {@link PreambleDefinitions} reads. */
  Command inspect(CompilerPass pass, Preamble preamble, HelperOutput made) throws IOException {
    List<String> more = new ArrayList<>(CompilerPass.UNOPTIMIZED_IR);
    more.addAll(using(pass, made));
    return helper(pass, "inspect", preamble, more, "\n");
  }

  static List<String> using(CompilerPass pass, HelperOutput pch) {
    return pass.toFrontEnd("-include-pch", pch.file().toString());
  }

  /** Warnings without the preamble's own place in their include stacks. */
  String withoutPreamble(String log) {
    return log.lines()
        .filter(line -> !line.startsWith("In file included from " + cache))
        .map(line -> line + "\n")
        .collect(Collectors.joining());
  }

  private Command helper(
      CompilerPass pass, String verb, Preamble preamble, List<String> more, String text)
      throws IOException {
    String name = new Digest().add(pass.tool().identity()).addAll(more).add(text).finish();
    Command helper = known.get(name);
    if (helper == null) {
      Label label = new Label(verb, preamble.title(), pass.variant());
      Path output = project.outputDirectory().resolve("state").resolve(name + ".helper");
      helper = pass.command(label, more, cache.textFile(text), List.of(), output);
      known.put(name, helper);
    }
    return helper;
  }
}
