package io.fatbin.cuda.driver;

import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.GpuTarget;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Words;
import io.fatbin.cuda.toolchain.Toolchain;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the parameters mean to clang, for each pass of each language. */
final class ClangFlags {
  /**
   * Clang's own approximations cover only sine, cosine and two logarithms; nvcc's cover these too.
   */
  private static final List<String> FAST_FUNCTIONS =
      List.of("expf", "exp10f", "log10f", "powf", "tanf");

  private final Project project;
  private final Set<Path> includes;
  private final Request request;
  private final Request.Compilation options;
  private final Toolchain toolchain;

  ClangFlags(Context context, Request request, Toolchain toolchain) {
    this.project = context.project();
    this.includes = context.includeDirectories(request);
    this.request = request;
    this.options = request.compilation();
    this.toolchain = toolchain;
  }

  /** The flags of a pass: a device pass if there is an arch. They name no source. */
  List<String> of(Language language, @Nullable GpuArch arch) {
    List<String> flags = new ArrayList<>(toolchain.host().flags());
    flags.addAll(
        List.of(
            "-fPIC",
            "-O" + options.optimization(),
            "-ffile-compilation-dir=.",
            "-fno-color-diagnostics"));
    String standard = language == Language.C ? options.cStandard() : options.standard();
    if (standard != null) {
      flags.add("-std=" + standard);
    }
    flags.addAll(debug(arch != null));
    if (language == Language.CUDA) {
      flags.addAll(cuda(arch));
    }
    for (Path folder : includes) {
      flags.add("-I" + folder);
    }
    flags.addAll(toolchain.bridge().includeFlags());
    List<String> user = user(arch);
    if (String.join(" ", user).contains(project.directory().toString())) {
      flags.add("-ffile-prefix-map=" + project.directory() + "/=");
    }
    flags.addAll(user);
    if (language == Language.CUDA) {
      // Last, so that a stand-in never hides a real header.
      flags.addAll(toolchain.bridge().cudaFlags());
    }
    flags.addAll(List.of("-x", language.clangName()));
    return flags;
  }

  /** The part of a pass's flags that the user wrote. */
  List<String> user(@Nullable GpuArch arch) {
    List<String> flags = new ArrayList<>();
    for (String define : options.defines()) {
      flags.add("-D" + define);
    }
    flags.addAll(options.flags().compiler());
    flags.addAll(arch == null ? options.flags().host() : options.flags().device());
    if (arch != null) {
      flags.addAll(options.flags().arch().getOrDefault(arch, List.of()));
    }
    return flags;
  }

  private List<String> cuda(@Nullable GpuArch arch) {
    // Which of these a pass has no use for differs between clang's versions.
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--start-no-unused-arguments",
                "-fuse-cuid=none",
                arch == null ? "--cuda-host-only" : "--cuda-device-only",
                "--cuda-gpu-arch=" + (arch == null ? toolchain.targets().get(0).arch() : arch)));
    if (request.pipeline().rdc()) {
      flags.addAll(List.of("-fgpu-rdc", "--offload-new-driver"));
    }
    flags.add("--end-no-unused-arguments");
    // CUB and Thrust put this macro into kernel names, and clang derives it from one pass's arch.
    Set<Integer> archs = new TreeSet<>();
    for (GpuTarget target : toolchain.targets()) {
      archs.add(target.arch().number() * 10);
    }
    flags.addAll(
        List.of(
            "-U__CUDA_ARCH_LIST__", "-D__CUDA_ARCH_LIST__=" + Words.join(archs).replace(" ", "")));
    if (arch != null && options.fastMath()) {
      flags.addAll(
          List.of(
              "-fgpu-flush-denormals-to-zero",
              "-fgpu-approx-transcendentals",
              "-mllvm",
              "-nvptx-prec-divf32=0",
              "-mllvm",
              "-nvptx-prec-sqrtf32=0"));
      for (String function : FAST_FUNCTIONS) {
        flags.add("-D__nv_" + function + "=__nv_fast_" + function);
      }
    }
    return flags;
  }

  private List<String> debug(boolean device) {
    return switch (options.debug()) {
      case NONE -> List.of();
      case LINES -> List.of(device ? "-gline-directives-only" : "-gline-tables-only");
      case FULL -> device ? List.of("-g", "--cuda-noopt-device-debug") : List.of("-g");
    };
  }
}
