package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.DependencyCheck;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.SourceScanner;
import io.fatbin.cuda.driver.link.BuiltLibrary;
import io.fatbin.cuda.engine.ToolProbes;
import io.fatbin.cuda.engine.Workspace;
import io.fatbin.cuda.model.CompilerChoice;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Reporter;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.toolchain.Machine;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.ToolchainFinder;
import io.fatbin.cuda.toolchain.provision.Provisioner;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds the toolchain of each output of a module.
 *
 * @param context keeps them for the module's later goals
 */
record ToolchainResolver(
    Project project,
    Workspace workspace,
    Imports imports,
    Map<Object, Object> context,
    Reporter reporter,
    Provisioner provisioner) {
  /** The output of one request, among all of the module, with the compiler that suits the tools. */
  Output outputOf(Request request, List<Request> all) throws IOException {
    List<String> libraries = new ArrayList<>();
    all.forEach(each -> libraries.addAll(each.linking().libraries()));
    BuiltLibrary.of(imports.dependencies())
        .values()
        .forEach(library -> libraries.addAll(library.requirements()));
    Output output = new Output(request, find(choice(request, libraries)));
    DependencyCheck.check(imports.dependencies(), output.toolchain());
    return output;
  }

  /** An output that has clang, with the nvcc of the same toolkit. */
  Output withNvcc(Output output) throws IOException {
    ToolchainRequest choice = output.toolchain().choice().with(CompilerChoice.NVCC);
    Toolchain nvcc = find(choice).replacing(output.toolchain());
    DependencyCheck.check(imports.dependencies(), nvcc);
    return new Output(output.request(), nvcc);
  }

  private ToolchainRequest choice(Request request, List<String> libraries) {
    return request
        .toolchain()
        .withDefaultArchs(DependencyCheck.commonArchs(imports.dependencies()))
        .withNeeds(libraries, !request.toolchain().openmp() || mayCompileCuda(request));
  }

  /** The toolchains that the module's goals have found so far. */
  List<Toolchain> found() {
    return context.values().stream()
        .filter(Toolchain.class::isInstance)
        .map(Toolchain.class::cast)
        .toList();
  }

  private boolean hasSources(Request request) {
    return Files.isDirectory(project.directory().resolve(request.sources().directory()));
  }

  private boolean mayCompileCuda(Request request) {
    return !hasSources(request) || SourceScanner.findsGpuSource(project, request.sources());
  }

  private Toolchain find(ToolchainRequest choice) throws IOException {
    String key = "toolchain " + choice.text() + workspace.cache();
    if (context.get(key) instanceof Toolchain known && known.isIntact()) {
      return known;
    }
    ToolProbes probes = new ToolProbes(workspace.cache(), workspace.runner(), project.directory());
    Toolchain found =
        new ToolchainFinder(Machine.current(), probes, workspace.cache(), provisioner, reporter)
            .find(choice);
    context.put(key, found);
    return found;
  }
}
