package io.fatbin.cuda.driver;

import com.google.gson.stream.JsonWriter;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Source;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes the compilation database that clangd and other tools read: each source's host pass. */
final class CompileCommands {
  private CompileCommands() {}

  static Path file(Project project) {
    return project.directory().resolve(project.outputDirectory()).resolve("compile_commands.json");
  }

  static void write(Project project, List<OutputPlan> plans) throws IOException {
    StringWriter text = new StringWriter();
    Set<Path> listed = new HashSet<>();
    try (JsonWriter json = new JsonWriter(text)) {
      json.beginArray();
      for (OutputPlan plan : plans) {
        for (Source source : plan.sources()) {
          if (listed.add(source.path())) {
            entry(json, project.directory(), source, plan.editorLine(source));
          }
        }
      }
      json.endArray();
    }
    AtomicFiles.update(file(project), text.toString());
  }

  private static void entry(JsonWriter json, Path directory, Source source, List<String> line)
      throws IOException {
    json.beginObject().name("directory").value(directory.toString());
    json.name("file").value(directory.resolve(source.path()).normalize().toString());
    json.name("arguments").beginArray();
    for (String word : line) {
      json.value(word);
    }
    json.endArray().endObject();
  }
}
