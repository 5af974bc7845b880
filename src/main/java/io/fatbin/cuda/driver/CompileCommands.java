package io.fatbin.cuda.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Source;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes the compilation database that clangd and other tools read: each source's host pass. */
final class CompileCommands {
  private CompileCommands() {}

  static Path file(Project project) {
    return project.directory().resolve(project.outputDirectory()).resolve("compile_commands.json");
  }

  /** Writes the entries of the module's outputs, and those of the tests as they were last built. */
  static void write(Project project, List<OutputPlan> plans) throws IOException {
    List<String> entries = entries(project, plans);
    if (ofTests(project).toFile().exists()) {
      new String(Files.readAllBytes(ofTests(project)), UTF_8).lines().forEach(entries::add);
    }
    AtomicFiles.update(file(project), "[" + String.join(",\n", entries) + "]");
  }

  /** Keeps the tests' entries, which other goals do not plan. */
  static void writeForTests(Project project, OutputPlan tests) throws IOException {
    AtomicFiles.update(ofTests(project), String.join("\n", entries(project, List.of(tests))));
  }

  private static Path ofTests(Project project) {
    return project.stateDirectory().resolve("test-commands");
  }

  private static List<String> entries(Project project, List<OutputPlan> plans) throws IOException {
    List<String> entries = new ArrayList<>();
    Set<Path> listed = new HashSet<>();
    for (OutputPlan plan : plans) {
      for (Source source : plan.sources()) {
        if (listed.add(source.path())) {
          entries.add(entry(project.directory(), source, plan.editorLine(source)));
        }
      }
    }
    return entries;
  }

  private static String entry(Path directory, Source source, List<String> line) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.beginObject().name("directory").value(directory.toString());
      json.name("file").value(directory.resolve(source.path()).normalize().toString());
      json.name("arguments").beginArray();
      for (String word : line) {
        json.value(word);
      }
      json.endArray().endObject();
    }
    return text.toString();
  }
}
