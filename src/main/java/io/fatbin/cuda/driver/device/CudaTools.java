package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.model.DebugInfo;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.toolchain.ToolkitPrograms;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command lines of ptxas, fatbinary and nvlink. */
public final class CudaTools {
  /** A cubin or a PTX file. */
  public record Image(GpuArch arch, boolean cubin, Path file) {}

  private final ToolkitPrograms programs;
  private final Request.Compilation options;

  public CudaTools(ToolkitPrograms programs, Request.Compilation options) {
    this.programs = programs;
    this.options = options;
  }

  public Command assemble(String subject, GpuArch arch, boolean relocatable, Path ptx, Path cubin) {
    List<String> arguments = new ArrayList<>(List.of("-m64", "-arch=" + arch));
    String level = "-O" + (options.optimization().matches("[0-3]") ? options.optimization() : "2");
    arguments.addAll(
        switch (options.debug()) {
          case NONE -> List.of(level);
          case LINES -> List.of(level, "-lineinfo");
          // Ptxas cannot optimize and keep full debug information.
          case FULL -> List.of("-g", "--dont-merge-basicblocks", "--return-at-end");
        });
    if (relocatable) {
      arguments.add("-c");
    }
    arguments.addAll(options.flags().ptxas());
    arguments.addAll(List.of(ptx.toString(), "-o", cubin.toString()));
    return new Command(
        new Label("assemble", subject, arch.toString()),
        programs.get("ptxas"),
        arguments,
        List.of(ptx),
        List.of(cubin));
  }

  public Command bundle(String subject, List<Image> images, Path fatbin) {
    List<String> arguments = new ArrayList<>(List.of("-64", "--create", fatbin.toString()));
    if (options.debug() == DebugInfo.FULL) {
      arguments.add("-g");
    }
    List<Path> files = new ArrayList<>();
    for (Image image : images) {
      arguments.add(
          "--image3=kind="
              + (image.cubin() ? "elf" : "ptx")
              + ",sm="
              + image.arch().code()
              + ",file="
              + image.file());
      files.add(image.file());
    }
    return new Command(
        new Label("bundle", subject, ""),
        programs.get("fatbinary"),
        arguments,
        files,
        List.of(fatbin));
  }

  /**
   * Links relocatable cubins, and objects and archives from nvcc.
   *
   * @param modules where nvlink lists the modules that it took
   */
  public Command link(String subject, GpuArch arch, List<Path> inputs, Path cubin, Path modules) {
    Path list = cubin.resolveSibling(arch + ".rsp");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-m64",
                "-arch=" + arch,
                "--options-file",
                list.toString(),
                "--register-link-binaries",
                modules.toString(),
                "-o",
                cubin.toString()));
    if (options.debug() == DebugInfo.FULL) {
      arguments.add("-g");
    }
    return new Command(
            new Label("device-link", subject, arch.toString()),
            programs.get("nvlink"),
            arguments,
            inputs,
            List.of(cubin, modules))
        .withText(list, ResponseFile.of(inputs));
  }
}
