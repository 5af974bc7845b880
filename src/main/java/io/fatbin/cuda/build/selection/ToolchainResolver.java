package io.fatbin.cuda.build.selection;

import io.fatbin.cuda.artifact.DependencyCheck;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.SourceScanner;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.cache.Speculation;
import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Keys;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.options.CompilerChoice;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.Reporter;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.ToolchainFinder;
import io.fatbin.cuda.toolchain.provision.Provisioner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds the toolchain of each output of a module. */
public record ToolchainResolver(
    Project project,
    LocalCache cache,
    Imports imports,
    Map<String, Toolchain> known,
    Speculation speculation,
    Reporter reporter,
    Provisioner provisioner) {
  /** The output of one request, among all of the module, with the compiler that suits the tools. */
  public Output outputOf(Request request, List<Request> all) throws IOException {
    List<String> libraries = new ArrayList<>();
    all.forEach(each -> libraries.addAll(each.linking().libraries()));
    for (BuiltLibrary library : BuiltLibrary.of(imports.dependencies()).values()) {
      libraries.addAll(library.requirements());
    }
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

  private boolean mayCompileCuda(Request request) {
    List<Language> languages = SourceScanner.languages(project, request.sources());
    return languages.isEmpty() || languages.stream().anyMatch(Language::isForGpus);
  }

  private Toolchain find(ToolchainRequest choice) throws IOException {
    String key = Keys.of(choice) + cache;
    Toolchain earlier = known.get(key);
    if (earlier != null && earlier.isIntact()) {
      return earlier;
    }
    ToolProbes probes =
        new ToolProbes(cache, new LocalProcesses(), project.directory(), speculation);
    Toolchain found =
        new ToolchainFinder(Machine.current(), probes, cache, provisioner, reporter).find(choice);
    known.put(key, found);
    return found;
  }
}
