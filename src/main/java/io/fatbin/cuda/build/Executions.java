package io.fatbin.cuda.build;

import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.SourceScanner;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.model.Keys;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.process.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which outputs a module has, and which of them each goal builds and publishes.
 *
 * @param own the output of the running execution, if the pom names that one
 * @param typed whether the running goal was named on the command line
 */
public record Executions(
    Project project, List<Entry> entries, @Nullable Request own, boolean typed) {
  /**
   * One execution.
   *
   * @param goals those that the pom gives it
   * @param deviceOnly whether it asks for the device code of an output of its own, and no more
   * @param phase the phase that it names, or empty
   */
  public record Entry(Request request, List<String> goals, boolean deviceOnly, String phase) {
    boolean hasName(Request other) {
      return request.name().equals(other.name());
    }

    boolean links() {
      return goals.contains("link") || goals.contains("embed");
    }
  }

  /** Changes a request. */
  @FunctionalInterface
  interface Change {
    Request apply(Request request) throws IOException;
  }

  /** These executions, with each request changed. */
  Executions with(Change change) throws IOException {
    List<Entry> changed = new ArrayList<>();
    for (Entry entry : entries) {
      changed.add(
          new Entry(change.apply(entry.request), entry.goals, entry.deviceOnly, entry.phase));
    }
    return new Executions(project, changed, own == null ? null : change.apply(own), typed);
  }

  /** Every distinct output. */
  List<Request> all() {
    if (!Machine.canBuild() || hasNoSources()) {
      return List.of();
    }
    Map<String, Request> distinct = new LinkedHashMap<>();
    for (Entry entry : entries) {
      String compiled = entry.request().compiled();
      // An execution that only compiles has no say in how its objects are linked.
      if (entry.links() || !isLinkedByAnother(entry.request(), compiled)) {
        distinct.putIfAbsent(compiled + Keys.of(entry.request().linking()), entry.request());
      }
    }
    return List.copyOf(distinct.values());
  }

  private boolean isLinkedByAnother(Request request, String compiled) {
    return entries.stream()
        .filter(other -> other.links() && other.hasName(request))
        .anyMatch(other -> other.request().compiled().equals(compiled));
  }

  /**
   * Whether the running goal builds an output. An execution's goal builds that execution's. The
   * packaging's goals build them all, as one graph, except those that wait for a phase of their
   * own.
   */
  boolean builds(Request request, Stage stage) {
    if (own != null) {
      return own.compiled().equals(request.compiled())
          && (stage != Stage.LINK || own.isSameOutput(request));
    }

    boolean deviceStage = stage == Stage.DEVICE_COMPILE || stage == Stage.FATBIN;
    return entries.stream()
        .filter(entry -> entry.hasName(request) && (typed || entry.phase().isEmpty()))
        .anyMatch(entry -> deviceStage || !entry.deviceOnly());
  }

  /** Whether an output is meant for the module's artifact. */
  public boolean publishes(Request request) {
    return entries.stream().anyMatch(entry -> entry.hasName(request) && !entry.deviceOnly());
  }

  /** Whether an output is published, and can be linked as early as the compile phase. */
  boolean stages(Request request) {
    String early = "|validate|initialize|(generate|process)-(sources|resources)|compile";
    return entries.stream()
        .filter(entry -> entry.request().isSameOutput(request) && !entry.deviceOnly())
        .anyMatch(entry -> entry.phase().matches(early));
  }

  /** Whether an output goes into the jar. Any can if no execution has the embed goal. */
  public boolean embeds(Request request) {
    List<Entry> embedding =
        entries.stream().filter(entry -> entry.goals().contains("embed")).toList();
    return embedding.isEmpty()
        || embedding.stream().anyMatch(entry -> entry.request().isSameOutput(request));
  }

  /** The output whose code the tests link: the running execution's, or else the first library. */
  Optional<Output> tested(List<Output> outputs) {
    return outputs.stream()
        .filter(output -> isTestable(output.request()))
        .min(
            Comparator.comparing(each -> each.request().linking().type() == OutputType.EXECUTABLE));
  }

  private boolean isTestable(Request request) {
    return own != null ? own.name().equals(request.name()) : publishes(request);
  }

  /** Whether the module has only headers or prebuilt libraries to publish. */
  private boolean hasNoSources() {
    Path basedir = project.directory();
    return !Files.exists(basedir.resolve(Project.SOURCES))
        && entries.stream().allMatch(entry -> publishesWithoutSources(entry.request()));
  }

  private boolean publishesWithoutSources(Request request) {
    Request.Sources where = request.sources();
    return where.roots().equals(List.of(Project.SOURCES))
        && (request.publishing().prebuilt() != null
            || where.publicHeaders().stream()
                .map(project.directory()::resolve)
                .anyMatch(Files::isDirectory))
        && SourceScanner.languages(project, where).isEmpty();
  }

  /** Where each execution has its sources and headers. */
  public List<Request.Sources> sources() {
    return entries.stream().map(entry -> entry.request().sources()).toList();
  }
}
