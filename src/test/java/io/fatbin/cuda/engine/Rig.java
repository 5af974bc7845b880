package io.fatbin.cuda.engine;

import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.exec.JobSlots;
import io.fatbin.cuda.engine.exec.LocalExecutor;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.DependencyParser;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.engine.remote.RemoteCacheClient;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Heard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.codehaus.plexus.util.FileUtils;

/**
 * An engine with a fake compiler. That one copies its source to its output, and replaces each line
 * "include NAME" by the file NAME from the first of the folders "a" and "b" that has it.
 */
final class Rig {
  final Path directory;
  final Heard heard = new Heard();
  final List<String> ran = new CopyOnWriteArrayList<>();
  Path cache;
  RemoteCacheClient remote;
  long cacheSize = 1L << 30;
  boolean cached = true;
  int jobs = 2;
  String flags = "";

  /** If set, all runs are of this round, and share an engine. */
  String round;

  private Engine engine;
  JobSlots slots = new JobSlots(new Semaphore(99), new AtomicInteger(), () -> false);

  /** Called while a source compiles, after it has been read. */
  Hook during = source -> {};

  interface Hook {
    void run(String source) throws IOException;
  }

  Rig(Path directory) {
    this.directory = directory;
    this.cache = directory.resolveSibling("cache");
  }

  Rig write(String path, String text) throws IOException {
    Disk.write(directory.resolve(path), text);
    return this;
  }

  String read(String path) throws IOException {
    return Files.readString(directory.resolve(path));
  }

  Rig clean() throws IOException {
    FileUtils.deleteDirectory(directory.resolve("out").toFile());
    FileUtils.deleteDirectory(directory.resolve("state").toFile());
    return this;
  }

  /** Lets the last edit grow old enough not to count as made during a compile. */
  Rig settle() throws InterruptedException {
    Thread.sleep(30);
    return this;
  }

  /** Compiles each file of "src", and joins the results into "out/all". */
  RunSummary build() throws IOException {
    List<Path> sources =
        Disk.files(directory.resolve("src")).stream().map(directory::relativize).toList();
    return run(
        sources + flags,
        graph -> {
          List<Path> objects = new ArrayList<>();
          for (Path source : sources) {
            objects.add(Path.of("out", source.getFileName() + ".o"));
            graph.add(compile(source, objects.getLast()));
          }
          graph.add(
              new JavaTask(
                  new Label("join", "all", ""),
                  "",
                  objects,
                  List.of(Path.of("out/all")),
                  outputs -> {
                    StringBuilder all = new StringBuilder();
                    for (Path object : objects) {
                      all.append(read(object.toString()));
                    }
                    Files.writeString(outputs.get(0), all);
                    return "";
                  }));
          graph.sweep(file -> file.startsWith("out"));
          return List.of(Path.of("out/all"));
        });
  }

  Command compile(Path source, Path object) {
    return new Command(
            new Label("compile", source.toString(), ""),
            new Tool(Path.of("cc"), "cc 1", Map.of()),
            List.of(source.toString(), object.toString(), flags),
            List.of(source),
            List.of(object))
        .withDependencies((report, covered) ->
            new DependencyParser.Dependencies(
                List.of(
                    new DependencyParser.Group(
                        paths(report, "read "), () -> paths(report, "sought "))),
                true));
  }

  RunSummary run(String fingerprint, Engine.Plan plan) throws IOException {
    ran.clear();
    Workspace workspace =
        new Workspace(
            directory,
            directory.resolve("state"),
            LocalCache.open(cache, cacheSize, cached),
            new LocalExecutor(this::fake),
            slots,
            "1",
            Optional.ofNullable(remote));
    if (round == null || engine == null) {
      engine = new Engine(workspace);
    }
    String id = round == null ? UUID.randomUUID().toString() : round;
    return engine.run("build", fingerprint, plan, new Round(id, jobs, false, true, heard, null));
  }

  private static List<Path> paths(String report, String prefix) {
    return report
        .lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> Path.of(line.substring(prefix.length())))
        .toList();
  }

  private ProcessRunner.Exit fake(List<String> line, Path folder, Map<String, String> environment)
      throws IOException {
    ran.add(line.get(1));
    StringBuilder report = new StringBuilder("read " + line.get(1) + "\n");
    String text = expand(read(line.get(1)), report);
    during.run(line.get(1));
    write(line.get(2), line.get(3) + text);
    boolean fails = text.contains("error") || line.contains("--broken");
    return new ProcessRunner.Exit(
        fails ? 1 : 0,
        report.toString(),
        fails ? "an error" : text.contains("warning") ? "a warning" : "");
  }

  private String expand(String text, StringBuilder report) throws IOException {
    StringBuilder result = new StringBuilder();
    for (String line : text.lines().toList()) {
      if (!line.startsWith("include ")) {
        result.append(line.startsWith("#") ? "" : line + "\n");
        continue;
      }
      for (String place : List.of("a/" + line.substring(8), "b/" + line.substring(8))) {
        boolean found = Files.exists(directory.resolve(place));
        report.append(found ? "read " : "sought ").append(place).append('\n');
        if (found) {
          result.append(expand(read(place), report));
          break;
        }
      }
    }
    return result.toString();
  }
}
