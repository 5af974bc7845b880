package io.fatbin.cuda.mojo;

import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.OutputType;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.maven.lifecycle.internal.MojoDescriptorCreator;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginConfigurationException;
import org.apache.maven.plugin.PluginContainerException;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/**
 * The outputs of a module: one for each execution in its pom, or else the packaging's own. Maven
 * configures a goal from one execution only, so the others are configured here.
 */
final class Executions {
  private static final Set<String> DEVICE_GOALS = Set.of("device-compile", "fatbin");
  private static final Set<String> OF_PACKAGING =
      Set.of(
          "default-compile",
          "default-test-compile",
          "default-test",
          "default-link",
          "default-package");
  private static final Set<String> OTHER_GOALS =
      Set.of(
          "package",
          "phases",
          "doctor",
          "report",
          "help",
          "generate-loader",
          "test-compile",
          "test");

  /**
   * One execution.
   *
   * @param goals those that the pom gives it
   * @param deviceOnly whether it asks for the device code of an output of its own, and no more
   * @param phase the phase that it names, or empty
   */
  private record Entry(Request request, List<String> goals, boolean deviceOnly, String phase) {
    boolean ownPhase() {
      return !phase.isEmpty();
    }

    boolean links() {
      return goals.contains("link") || goals.contains("embed");
    }
  }

  private final CudaParameters mojo;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Optional<Request>> requests = new HashMap<>();
  private final @Nullable Request own;
  private @Nullable String runningConfiguration;

  Executions(CudaParameters mojo) {
    this.mojo = mojo;
    Plugin plugin =
        mojo.project.getPlugin(
            mojo.execution.getMojoDescriptor().getPluginDescriptor().getPluginLookupKey());
    List<PluginExecution> named = new ArrayList<>();
    List<PluginExecution> ofPackaging = new ArrayList<>();
    boolean configured = false;
    for (PluginExecution each :
        plugin == null ? List.<PluginExecution>of() : plugin.getExecutions()) {
      boolean builds =
          !"none".equals(each.getPhase())
              && (each.getGoals().isEmpty() || !OTHER_GOALS.containsAll(each.getGoals()));
      boolean running = each.getId().equals(mojo.execution.getExecutionId());
      if (running) {
        runningConfiguration = String.valueOf(each.getConfiguration());
      }
      if (OF_PACKAGING.contains(each.getId())) {
        ofPackaging.addAll(builds ? List.of(each) : List.of());
      } else if (running
          ? builds || each.getId().equals("default-cli")
          : builds && !each.getId().equals("default-cli")) {
        named.add(each);
        configured |= running;
      }
    }
    named.forEach(this::add);
    if (named.stream().allMatch(Executions::deviceOnly)) {
      ofPackaging.forEach(this::add);
    }
    RequestReader reader = new RequestReader(mojo);
    if (named.isEmpty() && ofPackaging.isEmpty()) {
      entries.add(new Entry(reader.request(), List.of("link"), false, ""));
    }
    own = configured ? reader.request() : null;
  }

  /** Every distinct output. */
  List<Request> all() {
    if (isHeaderOnly()) {
      return List.of();
    }
    Map<String, Request> distinct = new LinkedHashMap<>();
    for (Entry entry : entries) {
      String compiled = entry.request().compiled();
      // An execution that only compiles has no say in how its objects are linked.
      if (entry.links()
          || entries.stream()
              .noneMatch(
                  other ->
                      other.links()
                          && other.request().name().equals(entry.request().name())
                          && other.request().compiled().equals(compiled))) {
        distinct.putIfAbsent(compiled + entry.request().linking().text(), entry.request());
      }
    }
    return List.copyOf(distinct.values());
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
    boolean typed = mojo.execution.getSource() == MojoExecution.Source.CLI;
    boolean deviceStage = stage == Stage.DEVICE_COMPILE || stage == Stage.FATBIN;
    return entries.stream()
        .anyMatch(
            entry ->
                entry.request().name().equals(request.name())
                    && (typed || !entry.ownPhase())
                    && (deviceStage || !entry.deviceOnly()));
  }

  /** Whether an output is meant for the module's artifact. */
  boolean publishes(Request request) {
    return entries.stream()
        .anyMatch(entry -> entry.request().name().equals(request.name()) && !entry.deviceOnly());
  }

  /** Whether an output is published, and can be linked as early as the compile phase. */
  boolean stages(Request request) {
    return entries.stream()
        .anyMatch(
            entry ->
                entry.request().isSameOutput(request)
                    && !entry.deviceOnly()
                    && entry
                        .phase()
                        .matches(
                            "|validate|initialize|(generate|process)-(sources|resources)|compile"));
  }

  /**
   * Whether an output goes into the jar. If no execution says so, as from the command line, any
   * can.
   */
  boolean embeds(Request request) {
    List<Entry> embedding =
        entries.stream().filter(entry -> entry.goals().contains("embed")).toList();
    return embedding.isEmpty()
        || embedding.stream().anyMatch(entry -> entry.request().isSameOutput(request));
  }

  /** The output whose code the tests link: the running execution's, or else the first library. */
  Optional<Output> tested(List<Output> outputs) {
    return outputs.stream()
        .filter(
            output ->
                own != null
                    ? own.name().equals(output.request().name())
                    : publishes(output.request()))
        .min(
            Comparator.comparing(
                output -> output.request().linking().type() == OutputType.EXECUTABLE));
  }

  /** Whether the module publishes headers and has no sources. */
  private boolean isHeaderOnly() {
    Path basedir = mojo.project.getBasedir().toPath();
    Path usual = Path.of("src/main/cuda");
    return !Files.exists(basedir.resolve(usual))
        && Files.isDirectory(basedir.resolve(Project.PUBLIC_HEADERS))
        && entries.stream().allMatch(entry -> entry.request().sources().directory().equals(usual));
  }

  private static boolean deviceOnly(PluginExecution execution) {
    return !execution.getGoals().isEmpty()
        && DEVICE_GOALS.containsAll(execution.getGoals())
        && execution.getConfiguration() instanceof Xpp3Dom configuration
        && configuration.getChild("outputName") != null;
  }

  private void add(PluginExecution execution) {
    // The packaging's three executions mostly have the same configuration.
    Optional<Request> request =
        requests.computeIfAbsent(
            String.valueOf(execution.getConfiguration()),
            key -> {
              RequestReader reader =
                  new RequestReader(key.equals(runningConfiguration) ? mojo : configure(execution));
              return reader.skip() ? Optional.empty() : Optional.of(reader.request());
            });
    if (request.isPresent()) {
      boolean ownPhase = execution.getPhase() != null && !execution.getId().startsWith("default-");
      entries.add(
          new Entry(
              request.get(),
              execution.getGoals(),
              deviceOnly(execution),
              ownPhase ? execution.getPhase() : ""));
    }
  }

  /** A mojo with an execution's values, which Maven has already merged with the plugin's. */
  private CudaParameters configure(PluginExecution execution) {
    MojoDescriptor goal = mojo.execution.getMojoDescriptor().getPluginDescriptor().getMojo("link");
    Xpp3Dom given =
        execution.getConfiguration() instanceof Xpp3Dom dom ? dom : new Xpp3Dom("configuration");
    Xpp3Dom merged = new Xpp3Dom("configuration");
    for (Xpp3Dom fallback : MojoDescriptorCreator.convert(goal).getChildren()) {
      Xpp3Dom value = given.getChild(fallback.getName());
      merged.addChild(
          value == null
              ? new Xpp3Dom(fallback)
              : Xpp3Dom.mergeXpp3Dom(new Xpp3Dom(value), fallback, true));
    }
    MojoExecution other = new MojoExecution(goal, execution.getId());
    other.setConfiguration(merged);
    try {
      return (CudaParameters)
          mojo.pluginManager.getConfiguredMojo(
              org.apache.maven.plugin.Mojo.class, mojo.session, other);
    } catch (PluginConfigurationException | PluginContainerException e) {
      throw new BuildException(
          "The execution " + execution.getId() + " is not valid: " + e.getMessage(), e);
    }
  }
}
