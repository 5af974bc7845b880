package io.fatbin.cuda.build;

import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.model.Keys;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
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

/** Describes an output's toolchain, and tries it on a small program. */
public final class Doctor {
  private static final String SOURCE = "trial.cu";

  private final Project project;
  private final Output output;
  private final Output trial;

  public Doctor(Project module, Output output) {
    this.project =
        new Project(
            module.id(),
            module.directory().resolve(module.outputDirectory()).resolve("doctor").normalize(),
            Path.of("target"));
    this.output = output;
    Request request = output.request();
    Request.Compilation options = request.compilation();
    // The user's own flags are left out: their paths start in another folder.
    Request.Flags none =
        new Request.Flags(
            List.of(), List.of(), List.of(), List.of(), new TreeMap<>(), List.of(), List.of());
    CudaRuntime runtime =
        request.linking().runtime() == CudaRuntime.SHARED ? CudaRuntime.SHARED : CudaRuntime.STATIC;
    this.trial =
        new Output(
            new Request(
                "trial",
                new Request.Sources(Path.of("."), List.of(SOURCE), List.of()),
                request.toolchain(),
                new Request.Pipeline(
                    Mode.FULL,
                    Emit.BINARY,
                    request.pipeline().rdc(),
                    request.pipeline().lto(),
                    CuidPolicy.parse("hash"),
                    true),
                new Request.Compilation(
                    List.of(),
                    List.of(),
                    options.standard(),
                    null,
                    options.optimization(),
                    options.debug(),
                    options.fastMath(),
                    none),
                new Request.Linking(
                    OutputType.EXECUTABLE, List.of(), List.of(), runtime, false, List.of()),
                Request.Publishing.NONE),
            output.toolchain());
  }

  /** Equal for checkups that would find the same. */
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
    lines.add(
        "Toolkit:   "
            + toolkit
            + ", "
            + toolkit.layout().name()
            + " layout, from "
            + toolkit.origin());
    lines.add("Headers:   " + Lists.join(toolkit.includeFolders()));
    lines.add("Libraries: " + Lists.join(toolkit.libraryFolders()));
    lines.add(
        "Compiler:  "
            + toolchain.compiler()
            + (toolchain.compiler() instanceof Nvcc
                ? ""
                : output.request().toolchain().clangPath() != null
                    ? ", from clangPath"
                    : ", the newest that fits"));
    toolchain.passedOver().forEach(reason -> lines.add("  Passed over: " + reason));
    lines.add(
        "Host:      "
            + toolchain.host().triple()
            + ", "
            + toolchain.host().library()
            + ", linker "
            + toolchain.host().linker());
    lines.add(
        "Archs:     "
            + Lists.join(toolchain.targets())
            + (output.request().toolchain().gpuArchs().isEmpty()
                ? ", the oldest supported"
                : ", from gpuArchs"));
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
    ProcessRunner.Exit exit =
        output
            .toolchain()
            .run(Tool.of(project.directory().resolve(trial.binary(project))), List.of());
    if (!exit.succeeded()) {
      throw new BuildException(
          "The trial program was built, but fails: %s\n"
              + "Check that gpuArchs covers this machine's GPU.",
          exit.text().strip());
    }
    return exit.out().strip();
  }
}
