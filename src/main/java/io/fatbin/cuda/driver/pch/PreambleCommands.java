package io.fatbin.cuda.driver.pch;

import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.Lists;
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
    List<String> more =
        Lists.concat(
            emitting(pass, base), pass.toFrontEnd("-fpch-instantiate-templates"), preamble.flags());
    return helper(pass, "precompile", preamble, more, preamble.text());
  }

  /**
   * The same for a project's headers. Their templates are left for the end of the source, which may
   * add to what they mean. The result holds absolute paths, and so serves this folder alone.
   */
  Command precompileProject(CompilerPass pass, Preamble preamble, @Nullable HelperOutput base)
      throws IOException {
    String folder = new Digest().add(Folders.real(project.directory()).toString()).finish();
    return helper(
        pass,
        "precompile",
        preamble,
        emitting(pass, base),
        preamble.text() + "// " + folder + "\n");
  }

  /** Gives the unoptimized IR of a preamble's headers, included after this precompiled header. */
  Command toIr(CompilerPass pass, Preamble preamble, @Nullable HelperOutput pch)
      throws IOException {
    List<String> more = Lists.concat(CompilerPass.UNOPTIMIZED_IR, List.of("-w"), using(pass, pch));
    return helper(pass, "inspect", preamble, more, preamble.text() + ProjectPreambleCheck.PROBE);
  }

  private static List<String> emitting(CompilerPass pass, @Nullable HelperOutput base) {
    return Lists.concat(
        pass.hasDriver() ? List.of("-S") : List.<String>of(),
        pass.toFrontEnd("-emit-pch", "-fno-pch-timestamp"),
        using(pass, base));
  }

  /** The command whose output {@link PreambleDefinitions} reads. */
  Command inspect(CompilerPass pass, Preamble preamble, HelperOutput made) throws IOException {
    List<String> more = new ArrayList<>(CompilerPass.UNOPTIMIZED_IR);
    more.addAll(using(pass, made));
    return helper(pass, "inspect", preamble, more, "\n");
  }

  static List<String> using(CompilerPass pass, @Nullable HelperOutput pch) {
    return pch == null ? List.of() : pass.toFrontEnd("-include-pch", pch.file().toString());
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
