package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.Executions;
import io.fatbin.cuda.build.JobAndCacheSettings;
import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.build.RoundState;
import io.fatbin.cuda.build.SessionState;
import io.fatbin.cuda.build.errors.IoErrors;
import io.fatbin.cuda.build.selection.CompilerSelection;
import io.fatbin.cuda.build.templates.TemplateFolders;
import io.fatbin.cuda.engine.InputWatch;
import io.fatbin.cuda.engine.exec.JobSlots;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.mojo.maven.ArtifactAttacher;
import io.fatbin.cuda.mojo.maven.DependencyResolver;
import io.fatbin.cuda.mojo.maven.ImportResolver;
import io.fatbin.cuda.mojo.maven.JitPolicy;
import io.fatbin.cuda.mojo.maven.ReactorState;
import io.fatbin.cuda.mojo.maven.TemplateVariables;
import io.fatbin.cuda.mojo.parameters.CudaParameters;
import io.fatbin.cuda.mojo.parameters.ExecutionReader;
import io.fatbin.cuda.mojo.parameters.JobAndCacheSettingsReader;
import io.fatbin.cuda.mojo.parameters.ParameterNameCheck;
import io.fatbin.cuda.mojo.parameters.RequestReader;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.plugin.MojoFailureException;

/** The base of the goals that build: it handles skipping, and turns errors into Maven's. */
public abstract class CudaMojo extends CudaParameters {
  protected abstract void run(ModuleBuild build) throws IOException;

  /** False if the goal can tell at a glance that it has nothing to do. */
  boolean hasWork() {
    return true;
  }

  /** What a goal does even when it is skipped. */
  void skipped() throws IOException {}

  /** False for a goal that must work before the module's dependencies are built. */
  boolean needsImports() {
    return true;
  }

  @Override
  public final void execute() throws MojoFailureException {
    translateErrors(() -> {
      if (new RequestReader(this).skip()) {
        getLog().info("Skipped");
        skipped();
      } else if (isBystander()) {
        getLog().info("This module has no CUDA build");
      } else {
        ParameterNameCheck.check(this);
        if (hasWork() && suitsHost()) {
          start();
        }
      }
      finish();
    });
  }

  /** On another operating system, only prebuilt libraries can be packed. */
  private boolean suitsHost() {
    if (Machine.canBuild()) {
      return true;
    }
    String limit =
        "CUDA sources are built only on Linux, and this is " + System.getProperty("os.name");
    if (!ImportResolver.isJava(project)
        || new RequestReader(this).request().publishing().prebuilt() == null) {
      throw new BuildException(
          limit + ": set -Dcuda.skip, or put libraries into src/main/prebuilt.");
    }
    reporter("").warnOnce(limit + ": the jar gets only the prebuilt libraries.");
    return packsPrebuilt();
  }

  boolean packsPrebuilt() {
    return false;
  }

  void start() throws IOException {
    runUntilSettled();
  }

  /** Runs the goal without waiting for clang's trial compile, which it confirms after its jobs. */
  final void runSpeculatively() throws IOException {
    roundState().speculation().begin();
    try {
      runUntilSettled();
    } catch (BuildException e) {
      if (roundState().endSpeculation()) {
        throw e;
      }
      runUntilSettled();
    }
  }

  /** What a goal does last in each module, whether or not it had work there. */
  void finish() throws IOException {}

  /** Forgets all that an edit may have outdated. */
  final void startRound(InputWatch watch) {
    keep("round", new RoundState(new ReactorState(session).id() + System.nanoTime(), watch));
  }

  /** Whether a module of the reactor depends on this one's libraries. */
  final boolean isAwaited() {
    return ArtifactAttacher.isAwaited(
        session, project, use -> DependencyResolver.TYPE.equals(use.getType()));
  }

  /** Compiles, and makes the libraries usable by those modules. */
  final void stage(ModuleBuild build) throws IOException {
    ArtifactAttacher.packager(project, build)
        .compileAndStage()
        .forEach(zip -> ArtifactAttacher.publish(project, zip));
  }

  /** Starts again whenever an output changes its compiler. That ends, since none changes back. */
  final void runUntilSettled() throws IOException {
    try {
      RequestReader reader = new RequestReader(this);
      JobAndCacheSettings settings = JobAndCacheSettingsReader.read(this);
      Executions executions = new ExecutionReader(this).read();
      Imports imports = needsImports() && Machine.canBuild() ? imports(false) : Imports.NONE;
      Project module = reader.project();
      TemplateFolders templates =
          new TemplateFolders(module, new TemplateVariables(session, project, execution)::value);
      for (Request.Sources sources :
          needsImports() ? executions.sources() : List.<Request.Sources>of()) {
        if (sources.templates() != null) {
          templates.generate(sources.templates());
        }
      }
      SessionState state = sessionState(settings, module);
      run(
          new ModuleBuild(
              module,
              settings,
              executions,
              imports,
              state,
              roundState(),
              reporter(roundState().id())));
    } catch (CompilerSelection.Changed _) {
      runUntilSettled();
    }
  }

  static void translateErrors(IoErrors.Work work) throws MojoFailureException {
    try {
      IoErrors.explain(work);
    } catch (BuildException e) {
      throw new MojoFailureException(e.getMessage(), e.getCause());
    }
  }

  final Imports imports(boolean forTests) throws IOException {
    return new ImportResolver(resolver(), new RequestReader(this).project(), roundState())
        .prepare(forTests);
  }

  private SessionState sessionState(JobAndCacheSettings settings, Project module)
      throws IOException {
    if (context().get("session") instanceof SessionState known) {
      return known;
    }
    JitPolicy.apply(session, settings.jobs(), module.stateDirectory());
    JobSlots slots = new ReactorState(session).slots(settings.jobs());
    return keep("session", new SessionState(pluginVersion(), slots));
  }

  private RoundState roundState() {
    return context().get("round") instanceof RoundState known
        ? known
        : keep("round", new RoundState(new ReactorState(session).id(), null));
  }

  private <T> T keep(String key, T value) {
    context().put(key, value);
    return value;
  }

  /** What the module's earlier goals have left. They may have run in another class loader. */
  @SuppressWarnings("unchecked")
  private Map<Object, Object> context() {
    if (getPluginContext() == null) {
      setPluginContext(new HashMap<>());
    }
    return getPluginContext();
  }

  /**
   * A parent pom inherits or declares the plugin, and a goal from the command line visits every
   * module.
   */
  private boolean isBystander() {
    Path sources = project.getBasedir().toPath().resolve(new RequestReader(this).sourceDirectory());
    boolean declared = project.getPlugin(descriptor().getPluginLookupKey()) != null;
    return !Files.isDirectory(sources)
        && ("pom".equals(project.getPackaging())
            ? !project.getModules().isEmpty()
            : !declared && session.getProjects().size() > 1);
  }
}
