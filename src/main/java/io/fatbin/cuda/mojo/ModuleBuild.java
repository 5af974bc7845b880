package io.fatbin.cuda.mojo;

import io.fatbin.cuda.driver.FailureReporter;
import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.ReproducerPlan;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.Engine;
import io.fatbin.cuda.engine.LocalCache;
import io.fatbin.cuda.engine.LocalProcesses;
import io.fatbin.cuda.engine.RunSummary;
import io.fatbin.cuda.engine.Workspace;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Embedded;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Reporter;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Settings;
import io.fatbin.cuda.toolchain.Machine;
import io.fatbin.cuda.toolchain.Nvcc;
import io.fatbin.cuda.toolchain.provision.Provisioner;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * One goal's view of its module: the outputs, their toolchains, and the engine that builds them.
 */
final class ModuleBuild {
  private final long started = System.currentTimeMillis();
  private final Map<Object, Object> context;
  private final Project project;
  private final Settings settings;
  private final Reporter reporter;
  private final Executions executions;
  private final Workspace workspace;
  private final List<Output> outputs = new ArrayList<>();
  private final Imports imports;
  private final ToolchainResolver toolchains;
  private final CompilerSelection selection;

  private @Nullable ModulePlan plan;

  /** Reads the parameters and finds the toolchains. */
  ModuleBuild(CudaMojo mojo) throws IOException {
    context = mojo.context();
    RequestReader reader = new RequestReader(mojo);
    ReactorState reactor = new ReactorState(mojo.session);
    project = reader.project();
    settings = reader.settings();
    reporter = new LogReporter(mojo.getLog(), reactor, project.id());
    executions = new Executions(mojo);
    Path output = project.directory().resolve(project.outputDirectory());
    LocalCache cache = openCache(output);
    workspace =
        new Workspace(
            project.directory(),
            project.stateDirectory(),
            cache,
            new LocalProcesses(),
            reactor.slots(settings.jobs()),
            reactor.id(),
            version(mojo.execution),
            RemoteCacheSettings.server(mojo, reactor).filter(server -> cache.keepsResults()));
    imports = mojo.needsImports() ? ImportResolver.prepare(mojo, project, false) : Imports.NONE;
    toolchains =
        new ToolchainResolver(
            project,
            workspace,
            imports,
            context,
            reporter,
            new Provisioner(
                settings.cacheDirectory(), installers(), mojo.session.isOffline(), reporter));
    selection = new CompilerSelection(toolchains, this::runTrial, context, reporter);
    for (Request request : executions.all()) {
      outputs.add(
          selection.select(
              candidate(request.name(), toolchains.outputOf(request, executions.all()), imports),
              ""));
    }
  }

  Project project() {
    return project;
  }

  Reporter reporter() {
    return reporter;
  }

  Executions executions() {
    return executions;
  }

  List<Output> outputs() {
    return outputs;
  }

  /** An output for a request that is not among the module's own. */
  Output outputOf(Request request) throws IOException {
    return toolchains.outputOf(request, List.of(request));
  }

  /** Plans an output's tests. They may need nvcc though it does not, and it stays as it is. */
  TestPlan planTests(Output subject, Request tests, Imports theirs) throws IOException {
    Output output = new Output(tests, subject.toolchain());
    Output chosen =
        subject.toolchain().compiler() instanceof Nvcc
            ? output
            : selection.select(
                candidate("tests/" + tests.name(), output, theirs), ", for the tests");
    return selection.plan(() -> new TestPlan(plan(), subject, chosen, theirs));
  }

  private CompilerSelection.Candidate candidate(String name, Output output, Imports imported) {
    return new CompilerSelection.Candidate(
        name,
        output,
        new CompileContext(project, imported, workspace, settings.preambles()),
        ModulePlan.libraries(project, executions.all(), output.request(), imported));
  }

  /** Names the compilers, for a goal that builds nothing by which they could change. */
  void announceCompilers() {
    selection.announceClang("");
  }

  LocalCache cache() {
    return workspace.cache();
  }

  ModulePlan plan() {
    if (plan == null) {
      outputs.forEach(output -> FolderCheck.check(project, output.request(), reporter));
      plan = selection.plan(() -> new ModulePlan(project, outputs, imports, workspace, settings));
    }
    return plan;
  }

  /** Builds a stage of the outputs that the running goal is for, and links some besides. */
  void build(Stage stage, List<Output> linked) throws IOException {
    List<Request> chosen = new ArrayList<>();
    StringBuilder name = new StringBuilder(stage.name());
    for (Output output : outputs) {
      if (executions.builds(output.request(), stage)) {
        chosen.add(output.request());
        name.append(' ').append(output.binary(project));
      }
    }
    build(
        name.toString(),
        stage,
        chosen,
        linked.stream().map(output -> output.binary(project)).toList());
  }

  /** Builds what these outputs embed. */
  void buildEmbedded(List<Output> embedded) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Output output : embedded) {
      for (Embedded kind : output.request().publishing().embed()) {
        files.addAll(
            kind == Embedded.LIBRARY
                ? List.of(output.binary(project))
                : plan().images(output.request(), kind).values());
      }
    }
    build("embed", Stage.LINK, List.of(), files);
  }

  private void build(String name, Stage stage, List<Request> chosen, List<Path> more)
      throws IOException {
    if (!plan().hasCompileCommands()) {
      plan().writeCompileCommands();
    }
    run(
        name,
        plan().fingerprint() + new Digest().addAll(more).finish(),
        graph -> {
          plan().writeCompileCommands();
          List<Path> wanted = new ArrayList<>(plan().fill(graph, stage, chosen));
          wanted.addAll(more);
          return wanted;
        });
  }

  /** Runs a plan in the module's engine, and ends with the summary line or the failure. */
  void run(String name, String fingerprint, Engine.Plan jobs) throws IOException {
    RunSummary summary = engine().run(name, fingerprint, jobs, settings, reporter);
    selection.reconsider(summary);

    conclude(summary);
  }

  private RunSummary runTrial(String name, ReproducerPlan trial) throws IOException {
    return engine()
        .run(
            name,
            trial.fingerprint() + imports.text(),
            trial::fill,
            settings,
            reporter,
            FailureReporter::isLasting);
  }

  private Engine engine() {
    String key =
        "engine "
            + settings.cache()
            + settings.cacheSize()
            + settings.cacheDirectory()
            + workspace.remote().map(server -> server.folder() + " " + server.writes()).orElse("");
    // An earlier goal may have come from another copy of the plugin's classes.
    Engine engine = context.get(key) instanceof Engine known ? known : new Engine(workspace);
    context.put(key, engine);
    return engine;
  }

  /** Builds something that is not the module's, in a folder of its own, with the module's cache. */
  void buildApart(Project other, Output output) throws IOException {
    Workspace apart =
        workspace.apart(
            other.directory(),
            other.stateDirectory(),
            workspace.cache().withoutResults(),
            workspace.version() + workspace.round());
    ModulePlan trial = new ModulePlan(other, List.of(output), Imports.NONE, apart, settings);
    conclude(
        new Engine(apart)
            .run(
                "apart",
                trial.fingerprint(),
                graph -> trial.fill(graph, Stage.LINK, List.of(output.request())),
                settings,
                reporter));
  }

  /**
   * Runs commands that are no part of the build, with their state in a folder, and keeps their
   * words.
   */
  RunSummary runAside(Path folder, List<Command> commands) throws IOException {
    Workspace aside =
        workspace.apart(
            project.directory(),
            project.directory().resolve(folder).resolve("state"),
            workspace.cache(),
            workspace.version());
    RunSummary summary =
        new Engine(aside)
            .run(
                "aside",
                plan().fingerprint(),
                graph -> {
                  graph.sweep(file -> file.startsWith(folder));
                  return commands.stream().map(graph::output).toList();
                },
                settings,
                reporter);
    if (!summary.failures().isEmpty()) {
      conclude(summary);
    }
    return summary;
  }

  private void conclude(RunSummary summary) {
    Optional<BuildException> failure =
        FailureReporter.report(summary, project, toolchains.found().stream().findFirst(), reporter);
    reporter.info(summary.describe(System.currentTimeMillis() - started));
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private static List<Path> installers() {
    List<Path> found = new ArrayList<>();
    for (String name : Provisioner.INSTALLER_NAMES) {
      found.addAll(Machine.current().programs(name));
    }
    return found;
  }

  /** Without the user's cache, probes and preambles are kept in {@code target}. */
  private LocalCache openCache(Path output) throws IOException {
    if (settings.cache()) {
      try {
        return LocalCache.open(settings.cacheDirectory(), settings.cacheSize(), true);
      } catch (IOException e) {
        reporter.warnOnce(
            "Building without the cache: "
                + settings.cacheDirectory()
                + " cannot be written. Set cacheDirectory to another folder.");
      }
    }
    return LocalCache.open(output.normalize(), settings.cacheSize(), false);
  }

  /** Two builds of the plugin may have one version, so its jar's checksum counts too. */
  static String version(MojoExecution execution) throws IOException {
    PluginDescriptor plugin = execution.getMojoDescriptor().getPluginDescriptor();
    File jar = plugin.getPluginArtifact() == null ? null : plugin.getPluginArtifact().getFile();
    CRC32 checksum = new CRC32();
    if (jar != null && jar.isFile()) {
      checksum.update(Files.readAllBytes(jar.toPath()));
    }
    return plugin.getVersion() + "-" + checksum.getValue();
  }
}
