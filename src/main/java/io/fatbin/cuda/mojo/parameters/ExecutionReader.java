package io.fatbin.cuda.mojo.parameters;

import io.fatbin.cuda.build.Executions;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.support.BuildException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
 * Reads the plugin's executions from the pom. Maven configures a goal from one execution only, so
 * the others are configured here.
 */
public final class ExecutionReader {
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

  private final CudaParameters mojo;
  private final List<Executions.Entry> entries = new ArrayList<>();
  private final Map<@Nullable Object, Optional<Request>> requests = new HashMap<>();

  private @Nullable PluginExecution runningExecution;

  public ExecutionReader(CudaParameters mojo) {
    this.mojo = mojo;
  }

  /** One output for each execution in the pom, or else the packaging's own. */
  public Executions read() {
    Plugin plugin = mojo.project.getPlugin(mojo.descriptor().getPluginLookupKey());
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
        runningExecution = each;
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
    if (named.stream().allMatch(ExecutionReader::deviceOnly)) {
      ofPackaging.forEach(this::add);
    }
    RequestReader reader = new RequestReader(mojo);
    if (named.isEmpty() && ofPackaging.isEmpty()) {
      entries.add(new Executions.Entry(reader.request(), List.of("link"), false, ""));
    }
    boolean typed = mojo.execution.getSource() == MojoExecution.Source.CLI;
    return new Executions(reader.project(), entries, configured ? reader.request() : null, typed);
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
            execution.getConfiguration(),
            configuration -> {
              boolean own =
                  runningExecution != null
                      && Objects.equals(configuration, runningExecution.getConfiguration());
              RequestReader reader = new RequestReader(own ? mojo : configure(execution));
              return reader.skip() ? Optional.empty() : Optional.of(reader.request());
            });
    if (request.isPresent()) {
      boolean ownPhase = execution.getPhase() != null && !execution.getId().startsWith("default-");
      String phase = ownPhase ? execution.getPhase() : "";
      entries.add(
          new Executions.Entry(request.get(), execution.getGoals(), deviceOnly(execution), phase));
    }
  }

  /** A mojo with an execution's values, which Maven has already merged with the plugin's. */
  private CudaParameters configure(PluginExecution execution) {
    MojoDescriptor goal = mojo.descriptor().getMojo("link");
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
          e, "The execution %s is not valid: %s", execution.getId(), e.getMessage());
    }
  }
}
