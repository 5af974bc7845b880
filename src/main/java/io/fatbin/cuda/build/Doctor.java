package io.fatbin.cuda.build;

import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.model.Keys;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.model.options.CuidPolicy;
import io.fatbin.cuda.model.options.Emit;
import io.fatbin.cuda.model.options.Mode;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.ClasspathText;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.compiler.Nvcc;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Does the work of {@code cuda:doctor}: describes a toolchain, and tries it on a program. */
public final class Doctor {
  private static final String SOURCE = "trial.cu";

  private final Project project;
  private final Output output;
  private final Output trial;

  public Doctor(Project module, Output output) {
    Path folder = module.directory().resolve(module.outputDirectory()).resolve("doctor");
    this.project = new Project(module.id(), folder.normalize(), Path.of("target"));
    this.output = output;
    this.trial = new Output(trialRequest(output.request()), output.toolchain());
  }

  private static Request trialRequest(Request request) {
    Request.Compilation options = request.compilation();
    // The user's own flags are left out: their paths start in another folder.
    Request.Flags none =
        new Request.Flags(
            List.of(), List.of(), List.of(), List.of(), new TreeMap<>(), List.of(), List.of());
    CudaRuntime runtime =
        request.linking().runtime() == CudaRuntime.SHARED ? CudaRuntime.SHARED : CudaRuntime.STATIC;
    boolean rdc = request.pipeline().rdc();
    boolean lto = request.pipeline().lto();
    return new Request(
        "trial",
        new Request.Sources(Path.of("."), List.of(SOURCE), List.of()),
        request.toolchain(),
        new Request.Pipeline(Mode.FULL, Emit.BINARY, rdc, lto, CuidPolicy.parse("hash"), true),
        new Request.Compilation(
            List.of(),
            List.of(),
            options.standard(),
            null,
            options.optimization(),
            options.debug(),
            options.fastMath(),
            none),
        new Request.Linking(OutputType.EXECUTABLE, List.of(), List.of(), runtime, false, List.of()),
        Request.Publishing.NONE);
  }

  /** Equal for outputs of which the doctor would find the same. */
  public String subject() {
    return trial.request().compiled() + Keys.of(trial.request().linking());
  }

  /** The place in which the trial is built. */
  public Project project() {
    return project;
  }

  public List<String> describe() {
    Toolchain toolchain = output.toolchain();
    Toolkit toolkit = toolchain.toolkit();
    List<String> lines = new ArrayList<>();
    String layout = toolkit.layout().name();
    lines.add("Toolkit:   " + toolkit + ", " + layout + " layout, from " + toolkit.origin());
    lines.add("Headers:   " + Lists.join(toolkit.includeFolders()));
    lines.add("Libraries: " + Lists.join(toolkit.libraryFolders()));
    ToolchainRequest asked = output.request().toolchain();
    String whyClang = asked.clangPath() != null ? ", from clangPath" : ", the newest that fits";
    boolean nvcc = toolchain.compiler() instanceof Nvcc;
    lines.add("Compiler:  " + toolchain.compiler() + (nvcc ? "" : whyClang));
    toolchain.passedOver().forEach(reason -> lines.add("  Passed over: " + reason));
    String host = toolchain.host().triple() + ", " + toolchain.host().library();
    lines.add("Host:      " + host + ", linker " + toolchain.host().linker());
    String whyArchs = asked.gpuArchs().isEmpty() ? ", the oldest supported" : ", from gpuArchs";
    lines.add("Archs:     " + Lists.join(toolchain.targets()) + whyArchs);
    lines.add("Supported: " + Lists.join(toolchain.supportedArchs()));
    return lines;
  }

  /** Writes the trial's source, and returns the output to build from it. */
  public Output prepareTrial() throws IOException {
    AtomicFiles.update(
        project.directory().resolve(SOURCE), ClasspathText.text(Doctor.class, SOURCE));
    return trial;
  }

  /** Runs the built trial, and returns what it says of the GPU. */
  public String runTrial() {
    if (!output.toolchain().platform().equals(Platform.of(Machine.processor()))) {
      return "It is for another system, so it is not run.";
    }
    Tool program = Tool.of(project.directory().resolve(trial.binary(project)));
    ProcessRunner.Exit exit = output.toolchain().run(program, List.of());
    if (!exit.succeeded()) {
      throw new BuildException(
          "The trial program was built, but fails: %s\n"
              + "Check that gpuArchs covers this machine's GPU.",
          exit.text().strip());
    }
    return exit.out().strip();
  }
}
