package io.fatbin.cuda.driver;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.driver.compile.OutputPaths;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.DynamicJob;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Job;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.Embedded;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds the job graph of a Maven module: the jobs of all its outputs. Each goal runs a part. */
public final class ModulePlan {
  private final Project project;
  private final List<OutputPlan> plans = new ArrayList<>();
  private final Backends backends;
  private final String fingerprint;

  public ModulePlan(Backends backends, List<Output> outputs) {
    this.project = backends.context().project();
    this.backends = backends;
    Map<String, String> compiled = new HashMap<>();
    Set<Path> binaries = new HashSet<>();
    Digest digest =
        new Digest()
            .add(project.id())
            .add(imports().text())
            .add(project.directory().toString())
            .add("preambles " + backends.usePreambles());
    for (Output output : outputs) {
      String name = output.request().name();
      OutputPlan plan = new OutputPlan(backends, output, OutputPaths.of(project, name));
      String own = plan.compileFingerprint();
      if (!binaries.add(output.binary(project))
          || !compiled.computeIfAbsent(name, key -> own).equals(own)) {
        throw new BuildException(
            "Two executions build '%s' with different settings.\n"
                + "Give each its own outputName, or move the settings to the plugin's"
                + " <configuration>.",
            name);
      }
      plans.add(plan);
      digest.add(own).add(plan.linkFingerprint());
    }
    fingerprint = digest.finish();
  }

  /** Equal only for plans that fill a graph alike. */
  public String fingerprint() {
    return fingerprint;
  }

  /**
   * Adds every job of the module.
   *
   * @return the files that a stage gives for the chosen outputs
   */
  public List<Path> fill(Graph graph, Stage stage, List<Request> chosen) {
    Map<String, OutputPlan.Compiled> compiled = addJobs(graph);
    List<Path> wanted = new ArrayList<>();
    for (Request request : chosen) {
      wanted.addAll(
          stage == Stage.LINK && request.pipeline().links()
              ? List.of(OutputPaths.binary(project, request))
              : requireNonNull(compiled.get(request.name())).of(stage));
    }
    return wanted;
  }

  /** Adds every job of the module, and returns what each output's name compiles to. */
  Map<String, OutputPlan.Compiled> addJobs(Graph graph) {
    Map<String, OutputPlan.Compiled> compiled = new HashMap<>();
    Set<Path> workFolders = new HashSet<>();
    for (OutputPlan plan : plans) {
      Request request = plan.request();
      // A static and a shared library of one name are made of the same objects.
      OutputPlan.Compiled results =
          compiled.computeIfAbsent(
              request.name(),
              name ->
                  graph.addSubgraph(
                      fingerprint + name, OutputPlan.Compiled.class, plan::addCompileJobs));
      if (request.pipeline().links()) {
        plan.addLink(
            graph, results, libraries(request, imports()), OutputPaths.binary(project, request));
      }
      workFolders.add(OutputPaths.of(project, request.name()).work());
    }
    Path root = project.outputDirectory();
    Path work = root.resolve("work");
    graph.sweep(file ->
        file.startsWith(root.resolve("bin"))
            || file.startsWith(root.resolve("lib"))
            || (file.startsWith(work)
                && !workFolders.contains(work.resolve(file.getName(work.getNameCount())))));
    return compiled;
  }

  public Imports imports() {
    return backends.context().imports();
  }

  /** What the sources have been compiled to. The commands among it write into a folder. */
  public List<DeviceFiles> deviceFiles(Path scratch) {
    Set<String> names = new HashSet<>();
    return plans.stream()
        .filter(plan -> names.add(plan.request().name()))
        .flatMap(plan -> plan.deviceFiles(scratch).stream())
        .toList();
  }

  public boolean hasDeviceCode(Request request) {
    return plan(request).hasDeviceCode();
  }

  /** An output's device images of one kind, by the names of their resources. */
  public Map<String, Path> images(Request request, Embedded kind) {
    return plan(request).images(kind);
  }

  public boolean hasCompileCommands() {
    return Files.exists(CompileCommands.file(project));
  }

  /** Writes {@code compile_commands.json}, if it would change. */
  public void writeCompileCommands() throws IOException {
    CompileCommands.write(project, plans);
  }

  /** An output's actions, in clang's notation. */
  public List<String> phases(Request request) {
    return plan(request).phases();
  }

  /** An output's commands, in an order in which they can run. Steps in Java show as comments. */
  public List<String> commands(Request request) {
    Graph graph = new Graph();
    List<String> lines = new ArrayList<>();
    for (Job job : graph.jobsFor(fill(graph, Stage.LINK, List.of(request)))) {
      List<? extends Job> jobs =
          job instanceof DynamicJob dynamic ? dynamic.forecast().get() : List.of(job);
      jobs.forEach(each -> print(each, lines));
    }
    return lines;
  }

  private static void print(Job job, List<String> lines) {
    if (!(job instanceof Command command)) {
      lines.add("# " + job.label());
      return;
    }
    for (Map.Entry<Path, String> text : command.texts().entrySet()) {
      lines.add("# " + text.getKey() + ": " + text.getValue().strip().replace('\n', ' '));
    }
    for (Command.Call call : command.calls()) {
      if (call.before() != null) {
        lines.add("# " + call.before().file() + ": " + call.before().postProcessor().name());
      }
      lines.add(call.quoted());
    }
    if (command.postProcessor() != null) {
      lines.add("# " + command.outputs().getFirst() + ": " + command.postProcessor().name());
    }
  }

  /**
   * The libraries of the build that an output can link: the dependencies', and the module's other
   * ones. Of two with one name the shared one counts, as for {@code -l}.
   */
  public Map<String, BuiltLibrary> libraries(Request user, Imports imports) {
    return libraries(project, plans.stream().map(OutputPlan::request).toList(), user, imports);
  }

  /** As {@link #libraries(Request, Imports)}, before the module is planned. */
  public static Map<String, BuiltLibrary> libraries(
      Project project, List<Request> all, Request user, Imports imports) {
    Map<String, BuiltLibrary> libraries = BuiltLibrary.of(imports.dependencies());
    for (OutputType type : List.of(OutputType.STATIC, OutputType.SHARED)) {
      for (Request other : all) {
        Request.Linking linking = other.linking();
        if (!other.isSameOutput(user) && linking.type() == type && other.pipeline().links()) {
          BuiltLibrary namesake = libraries.get(other.name());
          if (namesake != null && namesake.imported()) {
            libraries.put(namesake.file().toString(), namesake);
          }
          Path file = OutputPaths.binary(project, other);
          libraries.put(
              other.name(),
              new BuiltLibrary(file, linking.libraries(), linking.libraryDirectories(), ""));
        }
      }
    }
    return libraries;
  }

  private OutputPlan plan(Request request) {
    return plans.stream()
        .filter(plan -> plan.request().isSameOutput(request))
        .findFirst()
        .orElseThrow();
  }
}
