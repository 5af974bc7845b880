package io.fatbin.cuda.build;

import io.fatbin.cuda.build.errors.FailureReporter;
import io.fatbin.cuda.build.errors.Remedies;
import io.fatbin.cuda.build.selection.CompilerSelection;
import io.fatbin.cuda.build.selection.ReproducerPlan;
import io.fatbin.cuda.build.selection.ToolchainResolver;
import io.fatbin.cuda.build.thirdparty.ThirdPartyResolver;
import io.fatbin.cuda.driver.Backends;
import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.engine.Engine;
import io.fatbin.cuda.engine.Round;
import io.fatbin.cuda.engine.Workspace;
import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.exec.Executor;
import io.fatbin.cuda.engine.exec.JobSlots;
import io.fatbin.cuda.engine.exec.LocalExecutor;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.engine.slurm.SlurmExecutor;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.Embedded;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.support.Reporter;
import io.fatbin.cuda.toolchain.provision.Provisioner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds a module for one goal: it holds the outputs, their toolchains and the engine. */
public final class ModuleBuild {
  private final long started = System.currentTimeMillis();
  private final SessionState session;
  private final RoundState state;
  private final Round round;
  private final Project project;
  private final JobAndCacheSettings settings;

  private final Executions executions;
  private final List<Request> requests;
  private final Workspace workspace;
  private final List<Output> outputs = new ArrayList<>();
  private final Imports imports;
  private final ToolchainResolver toolchains;
  private final ThirdPartyResolver thirdParty;
  private final CompilerSelection selection;

  private @Nullable ModulePlan plan;

  /** Finds the toolchain of each output. */
  public ModuleBuild(
      Project project,
      JobAndCacheSettings settings,
      Executions executions,
      Imports imports,
      SessionState session,
      RoundState state,
      Reporter reporter)
      throws IOException {
    this.project = project;
    this.settings = settings;

    this.imports = imports;
    this.session = session;
    this.state = state;
    round =
        new Round(
            state.id(),
            settings.jobs(),
            settings.verbose(),
            settings.explain(),
            reporter,
            state.watch());
    LocalCache cache = openCache();
    workspace =
        new Workspace(
            project.directory(),
            project.stateDirectory(),
            cache,
            executor(cache),
            settings.slurm().isPresent() ? JobSlots.unlimited() : session.slots(),
            session.version(),
            settings.remote().filter(server -> cache.keepsResults()));
    Provisioner provisioner =
        new Provisioner(settings.cacheDirectory(), installers(), settings.offline(), reporter);
    toolchains =
        new ToolchainResolver(
            project,
            cache,
            imports,
            state.toolchains(),
            state.speculation(),
            reporter,
            provisioner);
    selection =
        new CompilerSelection(toolchains, this::runReproducer, state.nvccReasons(), reporter);
    thirdParty = new ThirdPartyResolver(project, provisioner, state.pkgConfig(), reporter);
    List<Request> asked = executions.all();
    this.executions =
        asked.isEmpty() ? executions : executions.with(request -> withThirdParty(request, asked));
    requests = this.executions.all();
    for (Request request : requests) {
      Output output = toolchains.outputOf(request, requests);
      outputs.add(selection.select(candidate(request.name(), output, imports), ""));
    }
  }

  private Executor executor(LocalCache cache) {
    if (settings.slurm().isEmpty()) {
      return new LocalExecutor(new LocalProcesses());
    }
    return new SlurmExecutor(
        settings.slurm().get(),
        project.stateDirectory(),
        cache.root(),
        session.slots(),
        command -> command.label().verb().matches("compile|parse|precompile|assemble"));
  }

  public boolean usesSlurm() {
    return settings.slurm().isPresent();
  }

  /** Packages are chosen to suit the toolchain, which does not depend on them. */
  private Request withThirdParty(Request request, List<Request> all) throws IOException {
    return ThirdPartyResolver.isNeeded(request, imports)
        ? thirdParty.resolve(
            request, imports, toolchains.outputOf(request, all).toolchain(), "packages")
        : request;
  }

  public Project project() {
    return project;
  }

  public Reporter reporter() {
    return round.reporter();
  }

  public Executions executions() {
    return executions;
  }

  public List<Output> outputs() {
    return outputs;
  }

  /** An output for a request that is not among the module's own. */
  Output outputOf(Request request) throws IOException {
    return toolchains.outputOf(withThirdParty(request, List.of(request)), List.of(request));
  }

  /** Plans an output's tests. They may need nvcc though it does not, and it stays as it is. */
  TestPlan planTests(Output subject, Request asked, Imports theirs, boolean perSource)
      throws IOException {
    Request tests = thirdParty.resolve(asked, theirs, subject.toolchain(), "testPackages");
    Output output =
        selection.selectForTests(
            candidate("tests/" + tests.name(), new Output(tests, subject.toolchain()), theirs));
    return selection.plan(
        () -> new TestPlan(plan(), subject, output, backends(project, theirs), perSource));
  }

  private Backends backends(Project where, Imports imported) {
    return new Backends(
        new CompileContext(where, imported, cache(), round.id(), session.version()),
        settings.preambles());
  }

  private CompilerSelection.Candidate candidate(String name, Output output, Imports imported) {
    Map<String, BuiltLibrary> libraries =
        ModulePlan.libraries(project, requests, output.request(), imported);
    return new CompilerSelection.Candidate(name, output, backends(project, imported), libraries);
  }

  /** Names the compilers, for a goal that builds nothing by which they could change. */
  public void announceCompilers() {
    selection.announceClang("");
  }

  public LocalCache cache() {
    return workspace.cache();
  }

  public ModulePlan plan() {
    if (plan == null) {
      executions
          .entries()
          .forEach(entry -> FolderCheck.check(project, entry.request(), reporter()));
      plan = selection.plan(() -> new ModulePlan(backends(project, imports), outputs));
    }
    return plan;
  }

  /** Builds a stage of the outputs that the running goal is for, and links some besides. */
  public void build(Stage stage, List<Output> linked) throws IOException {
    List<Request> chosen = new ArrayList<>();
    StringBuilder name = new StringBuilder(stage.name());
    for (Output output : outputs) {
      if (executions.builds(output.request(), stage)) {
        chosen.add(output.request());
        name.append(' ').append(output.binary(project));
      }
    }
    List<Path> binaries = linked.stream().map(output -> output.binary(project)).toList();
    build(name.toString(), stage, chosen, binaries);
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
          return Lists.concat(plan().fill(graph, stage, chosen), more);
        });
  }

  /** Runs a plan in the module's engine, and ends with the summary line or the failure. */
  void run(String name, String fingerprint, Engine.Plan jobs) throws IOException {
    RunSummary summary = engine().run(name, fingerprint, jobs, round);
    if (!state.endSpeculation()) {
      throw new CompilerSelection.Changed();
    }
    selection.reconsider(summary);

    conclude(summary);
  }

  private RunSummary runReproducer(String name, ReproducerPlan reproducer) throws IOException {
    String fingerprint = reproducer.fingerprint() + imports.text();
    return engine().run(name, fingerprint, reproducer::fill, round, Remedies::isLasting);
  }

  private Engine engine() {
    String remote =
        workspace.remote().map(server -> server.folder() + " " + server.writes()).orElse("");
    String key =
        settings.cache()
            + " "
            + settings.cacheSize()
            + settings.cacheDirectory()
            + remote
            + usesSlurm();
    return session.engines().computeIfAbsent(key, _ -> new Engine(workspace));
  }

  /** Builds something that is not the module's, in a folder of its own, with the module's cache. */
  public void buildApart(Project other, Output output) throws IOException {
    LocalCache noResults = cache().withoutResults();
    String version = workspace.version() + round.id();
    Workspace apart =
        workspace.apart(other.directory(), other.stateDirectory(), noResults, version);
    ModulePlan trial = new ModulePlan(backends(other, Imports.NONE), List.of(output));
    Engine.Plan jobs = graph -> trial.fill(graph, Stage.LINK, List.of(output.request()));
    conclude(new Engine(apart).run("apart", trial.fingerprint(), jobs, round));
  }

  /** Runs commands outside the build, with their state in a folder. Returns what they print. */
  public RunSummary runAside(Path folder, List<Command> commands) throws IOException {
    Path stateFolder = project.directory().resolve(folder).resolve("state");
    Workspace aside =
        workspace.apart(project.directory(), stateFolder, cache(), workspace.version());
    Engine.Plan jobs =
        graph -> {
          graph.sweep(file -> file.startsWith(folder));
          return commands.stream().map(graph::output).toList();
        };
    RunSummary summary = new Engine(aside).run("aside", plan().fingerprint(), jobs, round);
    if (!summary.failures().isEmpty()) {
      conclude(summary);
    }
    return summary;
  }

  private void conclude(RunSummary summary) {
    Optional<BuildException> failure =
        FailureReporter.report(
            summary, project, toolchains.known().values().stream().findFirst(), reporter());
    reporter().info(summary.describe(System.currentTimeMillis() - started));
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
  private LocalCache openCache() throws IOException {
    if (settings.cache()) {
      try {
        return LocalCache.open(settings.cacheDirectory(), settings.cacheSize(), true);
      } catch (IOException _) {
        String problem = "Building without the cache: " + settings.cacheDirectory();
        reporter().warnOnce(problem + " cannot be written. Set cacheDirectory to another folder.");
      }
    }
    Path output = project.directory().resolve(project.outputDirectory()).normalize();
    return LocalCache.open(output, settings.cacheSize(), false);
  }
}
