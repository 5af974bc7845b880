package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.toolkit.ToolkitPrograms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The command lines of ptxas, fatbinary and nvlink. */
public final class CudaTools {
  private final Toolchain toolchain;

  private final ToolkitPrograms programs;
  private final Request.Compilation options;

  public CudaTools(Toolchain toolchain, Request.Compilation options) {
    this.toolchain = toolchain;
    this.programs = toolchain.programs();
    this.options = options;
  }

  public Command assemble(String subject, GpuArch arch, boolean relocatable, Path ptx, Path cubin) {
    List<String> arguments = new ArrayList<>(List.of("-m64", "-arch=" + arch));
    arguments.addAll(assemblerFlags(relocatable));
    arguments.addAll(List.of(ptx.toString(), "-o", cubin.toString()));
    Label label = new Label("assemble", subject, arch.toString());
    return new Command(label, programs.get("ptxas"), arguments, List.of(ptx), List.of(cubin));
  }

  private List<String> assemblerFlags(boolean relocatable) {
    String level = "-O" + (options.optimization().matches("[0-3]") ? options.optimization() : "2");
    List<String> flags =
        new ArrayList<>(
            switch (options.debug()) {
              case NONE -> List.of(level);
              case LINES, HOST -> List.of(level, "-lineinfo");
              // Ptxas cannot optimize and keep full debug information.
              case FULL -> List.of("-g", "--dont-merge-basicblocks", "--return-at-end");
            });
    // That is the default, and some of nvcc's flags conflict with naming it.
    flags.remove("-O3");
    if (relocatable) {
      flags.add("-c");
    }
    flags.addAll(options.flags().ptxas());
    return flags;
  }

  /** The fatbin of one source, or of what is compiled as one. */
  public Command bundle(
      String subject, List<DeviceImage> images, boolean relocatable, Path fatbin) {
    return bundle(subject, images, forDriver(relocatable), List.of(), fatbin);
  }

  /** The fatbin of a device link's results. */
  public Command bundleLinked(String subject, List<DeviceImage> images, Path fatbin) {
    return bundle(subject, images, List.of("--link"), List.of(), fatbin);
  }

  /** The GPU driver, and a link, compile PTX with the options that are stored beside it. */
  private List<String> forDriver(boolean relocatable) {
    List<String> stored = new ArrayList<>();
    for (String flag : assemblerFlags(relocatable)) {
      // Spelled as nvcc stores them.
      switch (flag) {
        case "-c" -> stored.add("--compile-only");
        case "-lineinfo" -> stored.add("--generate-line-info");
        default -> stored.add(flag.replace("--fmad=", "--fmad "));
      }
    }
    List<String> flags = new ArrayList<>(relocatable ? List.of("--device-c") : List.of());
    flags.addAll(stored.isEmpty() ? List.of() : List.of("--cmdline=" + String.join(" ", stored)));
    return flags;
  }

  /**
   * A fatbin as nvcc makes it.
   *
   * @param forLto each arch's code for link-time optimization
   * @param ofNvcc what nvcc would tell fatbinary of its device compiler
   */
  public Command bundleForNvcc(
      String subject,
      List<DeviceImage> images,
      Map<GpuArch, Path> forLto,
      boolean relocatable,
      List<String> ofNvcc,
      Path fatbin) {
    List<String> more = forDriver(relocatable);
    more.addAll(ofNvcc);
    forLto.forEach((arch, file) -> more.add(image("nvvm", arch, file)));
    return bundle(subject, images, more, List.copyOf(forLto.values()), fatbin);
  }

  private Command bundle(
      String subject,
      List<DeviceImage> images,
      List<String> more,
      List<Path> moreInputs,
      Path fatbin) {
    List<String> arguments = new ArrayList<>(List.of("-64", "--create", fatbin.toString()));
    if (options.debug() == DebugInfo.FULL) {
      arguments.add("-g");
    }
    List<Path> files = new ArrayList<>(moreInputs);
    for (DeviceImage image : images) {
      arguments.add(image(image.cubin() ? "elf" : "ptx", image.arch(), image.file()));
      files.add(image.file());
    }
    arguments.addAll(more);
    arguments.addAll(options.flags().fatbinary());
    Label label = new Label("bundle", subject, "");
    return new Command(label, programs.get("fatbinary"), arguments, files, List.of(fatbin));
  }

  private static String image(String kind, GpuArch arch, Path file) {
    return "--image3=kind=" + kind + ",sm=" + arch.code() + ",file=" + file;
  }

  /**
   * Links relocatable cubins, and objects and archives from nvcc.
   *
   * @param modules where nvlink lists the modules that it took
   */
  public Command link(
      String subject, GpuArch arch, boolean lto, List<Path> inputs, Path cubin, Path modules) {
    Path list = cubin.resolveSibling(arch + ".rsp");
    List<String> arguments = new ArrayList<>(List.of("-m64", "-arch=" + arch));
    arguments.addAll(List.of("--options-file", list.toString()));
    arguments.addAll(List.of("--register-link-binaries", modules.toString()));
    arguments.addAll(List.of("-o", cubin.toString()));
    if (options.debug() == DebugInfo.FULL) {
      arguments.add("-g");
    }
    // Told what nvcc's host code uses, it would drop the kernels of clang's.
    arguments.add("--ignore-host-info");
    arguments.add("-cpu-arch=" + toolchain.platform().arch().toUpperCase(Locale.ROOT));
    List<Path> read = new ArrayList<>(inputs);
    if (lto) {
      Path nvvm = toolchain.toolkit().nvvm();
      Path library = nvvm.resolve("lib64/libnvvm.so");
      if (!Files.exists(library)) {
        throw new BuildException(
            "error: with nvcc, lto needs %s, which is missing.\n"
                + "Install the toolkit's libnvvm, or set cudaPath or cudaVersion to a toolkit that"
                + " has it.",
            library);
      }
      arguments.addAll(List.of("-lto", "-nvvmpath=" + nvvm));
      options.flags().ptxas().forEach(flag -> arguments.add("-Xptxas=" + flag));
      read.add(library);
    }
    Label label = new Label("device-link", subject, arch.toString());
    return new Command(label, programs.get("nvlink"), arguments, read, List.of(cubin, modules))
        .withText(list, ResponseFiles.of(inputs));
  }
}
