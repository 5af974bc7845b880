package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.Executions;
import io.fatbin.cuda.build.InputPoller;
import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.build.WatchLoop;
import io.fatbin.cuda.build.errors.IoErrors;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.engine.InputWatch;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.mojo.maven.PomChanges;
import io.fatbin.cuda.mojo.maven.ReactorState;
import io.fatbin.cuda.mojo.parameters.ExecutionReader;
import io.fatbin.cuda.mojo.parameters.ParameterValues;
import io.fatbin.cuda.mojo.parameters.RequestReader;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.maven.plugins.annotations.Mojo;

/**
 * Links, and does so again whenever an input changes, until it is stopped. If test is set, it also
 * runs the native tests that match.
 */
@Mojo(name = "watch", requiresDirectInvocation = true, threadSafe = true)
public final class WatchMojo extends TestMojo {
  @Override
  boolean hasWork() {
    return true;
  }

  @Override
  protected void run(ModuleBuild build) throws IOException {
    if (isAwaited()) {
      stage(build);
    }
    build.build(Stage.LINK, List.of());
    if (!ParameterValues.list("test", test).isEmpty() && super.hasWork()) {
      super.run(build);
    }
  }

  /** Only signs the module up. The loop starts once Maven has visited every module. */
  @Override
  void start() {
    RequestReader reader = new RequestReader(this);
    InputPoller inputs = new InputPoller(reader.project());
    Set<Path> folders = new LinkedHashSet<>(List.of(folder()));
    for (Executions.Entry entry : new ExecutionReader(this).read().entries()) {
      Request.Sources sources = entry.request().sources();
      folders.addAll(Lists.concat(sources.roots(), sources.publicHeaders()));
      Optional.ofNullable(sources.templates()).ifPresent(each -> folders.add(each.directory()));
      folders.addAll(entry.request().compilation().includeDirectories());
    }
    PomChanges poms = new PomChanges(project, getLog());
    BooleanSupplier changed =
        () -> {
          poms.report();
          return inputs.isOutdated();
        };
    modules()
        .put(
            session.getProjects().indexOf(project),
            Map.entry(changed, () -> round(inputs, folders)));
  }

  @Override
  void finish() throws IOException {
    AtomicInteger visited =
        new ReactorState(session).shared("visited", AtomicInteger.class, new AtomicInteger());
    if (visited.incrementAndGet() == session.getProjects().size() && !modules().isEmpty()) {
      new WatchLoop(List.copyOf(modules().values()), reporter("")).run();
    }
  }

  private boolean round(InputPoller inputs, Set<Path> folders) {
    session.setCurrentProject(project);
    inputs.startRound(folders);
    startRound(inputs);
    try {
      IoErrors.explain(this::runUntilSettled);
      return true;
    } catch (InputWatch.Outdated _) {
      getLog().info("An input has changed; starting again.");
    } catch (BuildException e) {
      getLog().error(String.valueOf(e.getMessage()));
    }
    return false;
  }

  @SuppressWarnings("unchecked")
  private Map<Integer, Map.Entry<BooleanSupplier, BooleanSupplier>> modules() {
    return new ReactorState(session).shared("watched", Map.class, new ConcurrentSkipListMap<>());
  }
}
