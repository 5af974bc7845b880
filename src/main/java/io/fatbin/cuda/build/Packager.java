package io.fatbin.cuda.build;

import io.fatbin.cuda.artifact.DebugZip;
import io.fatbin.cuda.artifact.PublicHeaders;
import io.fatbin.cuda.artifact.ZipContents;
import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.OutputType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Decides which zips a module publishes, and builds them.
 *
 * @param hasMainZip whether the module's main artifact is a zip, and not a jar
 */
public record Packager(ModuleBuild build, String finalName, String version, boolean hasMainZip) {
  /** The classifier of the zip of debug information. */
  public static final String DEBUG = "debug-info";

  /**
   * One artifact.
   *
   * @param file the zip, or the folder that stands for it in the reactor
   * @param standIn what builds without the plugin resolve in its place
   */
  public record Zip(String classifier, Path file, Path standIn) {}

  public List<Zip> pack() throws IOException {
    List<Output> packed = new ArrayList<>();
    for (Output output : build.outputs()) {
      String name = output.request().name();
      if (!output.request().pipeline().complete()) {
        build.reporter().info(name + " is not packed: that takes mode=full and emit=binary.");
      } else if (build.executions().publishes(output.request())) {
        packed.add(output);
      }
    }
    Project module = build.project();
    List<Zip> zips = new ArrayList<>();
    if (packed.isEmpty() && !build.outputs().isEmpty()) {
      for (String classifier : byClassifier(build.outputs()).keySet()) {
        Files.deleteIfExists(module.directory().resolve(zip(classifier)));
      }
      return zips;
    }
    ModulePlan plan = build.plan();
    for (Map.Entry<String, List<Output>> group : byClassifier(packed).entrySet()) {
      String classifier = group.getKey();
      Path zip = zip(classifier);
      ZipContents contents = contents(group.getValue());
      build.run(
          "package " + classifier,
          plan.fingerprint() + zip + contents.fingerprint(),
          graph -> {
            plan.fill(graph, Stage.LINK, List.of());
            return List.of(graph.output(contents.zip(zip)));
          });
      zips.add(new Zip(classifier, module.directory().resolve(zip), contents.standIn(classifier)));
    }
    return zips;
  }

  /** Packs what was stripped from the binaries that pass a test, if anything was. */
  public Optional<Path> packDebug(Predicate<Request> published) throws IOException {
    Project module = build.project();
    List<Path> binaries =
        build.outputs().stream()
            .filter(output ->
                output.request().linking().strips()
                    && output.request().pipeline().complete()
                    && published.test(output.request()))
            .map(output -> output.binary(module))
            .toList();
    if (binaries.isEmpty()) {
      return Optional.empty();
    }
    Path zip = zip(DEBUG);
    build.run(
        "debug zip",
        build.plan().fingerprint() + zip + binaries,
        graph -> {
          build.plan().fill(graph, Stage.LINK, List.of());
          return List.of(graph.output(new DebugZip(module, binaries).job(zip)));
        });
    return Optional.of(module.directory().resolve(zip));
  }

  /** Compiles, links the libraries, and lays them out for the reactor's other modules. */
  public List<Zip> compileAndStage() throws IOException {
    List<Output> libraries = new ArrayList<>();
    for (Output output : build.outputs()) {
      Request request = output.request();
      if (request.linking().type() != OutputType.EXECUTABLE
          && request.pipeline().complete()
          && build.executions().stages(request)) {
        libraries.add(output);
      }
    }
    build.build(Stage.COMPILE, libraries);
    List<Zip> folders = new ArrayList<>();
    for (Map.Entry<String, List<Output>> group : byClassifier(libraries).entrySet()) {
      String classifier = group.getKey();
      ZipContents contents = contents(group.getValue());
      folders.add(new Zip(classifier, contents.stage(classifier), contents.standIn(classifier)));
    }
    return folders;
  }

  private ZipContents contents(List<Output> outputs) throws IOException {
    Map<String, Path> headers = PublicHeaders.of(build.project(), build.executions().sources());
    return new ZipContents(build.project(), build.plan(), outputs, headers, version);
  }

  private Map<String, List<Output>> byClassifier(List<Output> outputs) {
    Map<String, List<Output>> groups = new TreeMap<>();
    if (hasMainZip) {
      // Maven wants a main artifact. If every binary has a classifier, it holds the headers.
      groups.put("", new ArrayList<>());
    }
    for (Output output : outputs) {
      String classifier =
          output.classifier().isEmpty() && !hasMainZip ? "cuda" : output.classifier();
      groups.computeIfAbsent(classifier, key -> new ArrayList<>()).add(output);
    }
    return groups;
  }

  private Path zip(String classifier) {
    String suffix = classifier.isEmpty() ? "" : "-" + classifier;
    return build.project().buildDirectory().resolve(finalName + suffix + ".zip");
  }
}
