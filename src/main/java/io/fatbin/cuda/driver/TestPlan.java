package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.compile.OutputPaths;
import io.fatbin.cuda.driver.link.LinkerWrapper;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.DynamicJob;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Plans a module's native tests: each test program is linked with the code of one output. */
public final class TestPlan {
  private final Project project;
  private final ModulePlan module;
  private final Output subject;
  private final Imports imports;
  private final OutputPlan plan;
  private final String fingerprint;
  private final Toolchain toolchain;
  private final boolean mixed;
  private final boolean perSource;

  /**
   * A test program, named by its source's path without the extension.
   *
   * @param output the settings and the toolchain with which it was linked
   */
  public record Program(String name, Path executable, Output output) {}

  /**
   * Plans the tests.
   *
   * @param tests as the subject, but with the tests' sources and libraries, and with nvcc if they
   *     need it
   */
  public TestPlan(
      ModulePlan module, Output subject, Output tests, Backends backends, boolean perSource) {
    this.perSource = perSource;
    this.project = backends.context().project();
    this.module = module;
    this.subject = subject;
    this.imports = backends.context().imports();
    this.mixed =
        !tests.toolchain().compiler().title().equals(subject.toolchain().compiler().title());
    this.toolchain = tests.toolchain();
    this.plan = new OutputPlan(backends, tests, OutputPaths.forTests(project));
    this.fingerprint =
        module.fingerprint()
            + plan.compileFingerprint()
            + plan.linkFingerprint()
            + imports.text()
            + perSource;
  }

  /** Equal only for plans that fill a graph alike. */
  public String fingerprint() {
    return fingerprint;
  }

  /** Adds every job, and returns the list of programs that they make. */
  public List<Path> fill(Graph graph) throws IOException {
    CompileCommands.writeForTests(project, plan);
    module.writeCompileCommands();
    OutputPlan.Compiled none =
        new OutputPlan.Compiled(List.of(), List.of(), List.of(), Map.of(), List.of());
    OutputPlan.Compiled code = module.addJobs(graph).getOrDefault(subject.request().name(), none);
    OutputPlan.Compiled tests = plan.addCompileJobs(graph);
    // Which sources are programs shows in their objects.
    List<Path> objects = Lists.concat(code.host(), tests.host());
    Label label = new Label("link", "the tests", "");
    graph.add(
        new DynamicJob(
            label, objects, List.of(list()), (grown, files) -> link(grown, code, tests), List::of));
    return List.of(list());
  }

  /** The programs, once they are built. */
  public List<Program> programs() throws IOException {
    List<Program> programs = new ArrayList<>();
    Output output = new Output(plan.request(), toolchain);
    for (String name : Files.readString(project.directory().resolve(list())).split("\0")) {
      programs.add(new Program(name, project.directory().resolve(executable(name)), output));
    }
    return programs;
  }

  private void link(Graph graph, OutputPlan.Compiled code, OutputPlan.Compiled tests)
      throws IOException {
    TestPrograms sorted = new TestPrograms(project, plan.sources(), tests.host());
    Map<String, List<Path>> programs = sorted.programs(subject.request().name(), perSource);
    List<Path> shared = new ArrayList<>();
    Map<Path, DeviceFormat> relocatable = new HashMap<>(tests.relocatable());
    for (Path object : code.host()) {
      shared.add(
          TestPrograms.hasMain(project, object)
              ? withoutMain(graph, object, shared.size())
              : object);
      DeviceFormat format = code.relocatable().get(object);
      if (format != null) {
        relocatable.put(shared.getLast(), format);
      }
    }
    List<Path> checks = Lists.concat(code.checks(), tests.checks());
    programs.forEach((name, own) -> {
      List<Path> objects = Lists.concat(own, shared);
      Map<Path, DeviceFormat> formats = new LinkedHashMap<>();
      objects.stream()
          .filter(relocatable::containsKey)
          .forEach(object -> formats.put(object, relocatable.get(object)));
      graph.add(
          LinkerWrapper.job(
              new LinkPlan(
                  plan.request(),
                  toolchain,
                  project,
                  OutputPaths.forTests(project).link(name),
                  objects,
                  formats,
                  checks,
                  executable(name),
                  module.libraries(subject.request(), imports),
                  mixed)));
    });
    String names = String.join("\0", programs.keySet());
    graph.add(
        new JavaTask(
            new Label("list", "the tests", ""),
            names,
            programs.keySet().stream().map(this::executable).toList(),
            List.of(list()),
            outputs -> {
              Files.writeString(outputs.getFirst(), names);
              return "";
            }));
    graph.sweep(file -> file.startsWith(executable("")));
  }

  private Path withoutMain(Graph graph, Path object, int index) {
    Path copy = list().resolveSibling("without-main-" + index + ".o");
    return graph.output(
        new Command(
            new Label("hide", "main", ""),
            subject.toolchain().binutil("objcopy"),
            List.of("--localize-symbol=main", object.toString(), copy.toString()),
            List.of(object),
            List.of(copy)));
  }

  private Path list() {
    return OutputPaths.forTests(project).work().resolve("programs");
  }

  private Path executable(String name) {
    return project.outputDirectory().resolve("test").resolve(name);
  }
}
