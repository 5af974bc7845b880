package io.fatbin.cuda.driver.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.includes.SpacedLaunches;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.FileText;
import io.fatbin.cuda.model.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Has clang read a source with {@link SpacedLaunches} from a corrected copy. Messages, macros and
 * debug information still name the source.
 */
final class RemappedSources {
  private final CompilePlan plan;
  private final Map<Path, Optional<Path>> copies = new ConcurrentHashMap<>();

  RemappedSources(CompilePlan plan) {
    this.plan = plan;
  }

  /** The copy that a source's passes read, if they need one. */
  Optional<Path> copyOf(Source source) {
    // Clang splits the flag's two paths at a semicolon.
    return copies.computeIfAbsent(
        source.path(),
        path ->
            !path.toString().contains(";") && plan.context().texts().of(path).spacesLaunches()
                ? Optional.of(plan.paths().device(source, ".remapped"))
                : Optional.empty());
  }

  /** What clang's driver needs to read it. */
  List<String> flags(Source source) {
    return copyOf(source)
        .map(copy -> List.of("-Xclang", "-remap-file", "-Xclang", source.path() + ";" + copy))
        .orElse(List.of());
  }

  /** Adds the job that writes a source's copy, unless it has none or the graph has the job. */
  void addJob(Graph graph, Source source) {
    Path copy = copyOf(source).orElse(null);
    if (copy != null && graph.producer(copy) == null) {
      graph.add(
          new JavaTask(
              new Label("remap", source.name(), ""),
              "",
              List.of(source.path()),
              List.of(copy),
              outputs -> {
                String text = FileText.bytesOf(plan.directory().resolve(source.path()));
                Files.writeString(outputs.getFirst(), SpacedLaunches.closedUp(text), ISO_8859_1);
                return "";
              }));
    }
  }
}
