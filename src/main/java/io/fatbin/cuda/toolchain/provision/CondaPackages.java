package io.fatbin.cuda.toolchain.provision;

import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The conda-forge packages that are installed together: CUDA, clang, GCC, or a module's libraries.
 *
 * @param parameter the setting that asks for it
 * @param environment tells the installer of a machine other than this one
 */
public record CondaPackages(
    String title, String parameter, List<String> specs, Map<String, String> environment) {
  CondaPackages(String title, String parameter, List<String> specs) {
    this(title, parameter, specs, Map.of());
  }

  /** The toolkit's libraries, by the names in {@code libraries}, and their packages. */
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "cublas(Lt)?|nvblas", "libcublas",
          "cufftw?", "libcufft",
          "curand", "libcurand",
          "cusolver(Mg)?", "libcusolver",
          "cusparse", "libcusparse",
          "npp\\w*", "libnpp",
          "nvjpeg", "libnvjpeg",
          "nvJitLink", "libnvjitlink",
          "nvrtc", "cuda-nvrtc",
          "nvidia-ml", "cuda-nvml");

  private static final String STATIC = "_static";

  /** A toolkit for this machine, or with the runtime for another processor too. */
  public static CondaPackages cuda(String version, List<String> libraries, String processor) {
    boolean cross = !processor.equals(Machine.processor());
    Set<String> more = new TreeSet<>();
    for (String library : libraries) {
      String name = library.replaceFirst("^:lib(.*)\\.a$", "$1");
      LIBRARIES.forEach((names, conda) -> {
        if (name.replace(STATIC, "").matches(names)) {
          more.add(conda + "-dev");
          more.add(conda + (name.contains(STATIC) ? "-static" : "-dev"));
        }
      });
    }
    if (cross && !more.isEmpty()) {
      throw new BuildException(
          "cudaVersion cannot install %s for %s: conda-forge has only the runtime for"
              + " cross-compiling.\n"
              + "Set cudaPath to a toolkit that has NVIDIA's cross packages.",
          Lists.join(more), processor);
    }
    if (cross) {
      Stream.of("cudart-dev", "cudart-static", "driver-dev", "crt-dev", "cccl")
          .forEach(part -> more.add("cuda-" + part + "_" + platform(processor)));
    }
    List<String> specs = new ArrayList<>();
    Collections.addAll(specs, "cuda-version=" + version, "cuda-nvcc-tools", "cuda-nvcc-impl");
    Collections.addAll(specs, "cuda-cudart-dev", "cuda-cudart-static", "cuda-driver-dev");
    specs.addAll(more);
    Collections.addAll(specs, "cuda-profiler-api", "cuda-nvtx-dev");
    return new CondaPackages(
        "CUDA " + version + (cross ? " for " + processor : ""), "cudaVersion", specs);
  }

  /** A clang, with its C++ library and, for AMD GPUs, its linker. */
  public static CondaPackages clang(String version, boolean withLld) {
    return new CondaPackages(
        "clang " + version,
        "clangVersion",
        withLld ? List.of("clangxx=" + version, "lld=" + version) : List.of("clangxx=" + version));
  }

  /** An old glibc, with a GCC that every supported toolkit accepts. */
  public static CondaPackages gcc(String glibc, String processor) {
    String platform = platform(processor);
    return new CondaPackages(
        "GCC for glibc " + glibc,
        "glibcVersion",
        List.of("sysroot_" + platform + "=" + glibc, "gxx_impl_" + platform + "=12"));
  }

  /**
   * Libraries that suit a host and a toolkit.
   *
   * @param cudaMajor empty if the toolkit is not CUDA
   * @param glibc empty for this machine's
   */
  public static CondaPackages libraries(
      String parameter, List<String> specs, String processor, String cudaMajor, String glibc) {
    Map<String, String> environment = new TreeMap<>(Map.of("CONDA_SUBDIR", platform(processor)));
    // The machine that builds may have no driver, which some packages ask for.
    environment.put("CONDA_OVERRIDE_CUDA", cudaMajor.isEmpty() ? "" : cudaMajor + ".99");
    environment.put("CONDA_OVERRIDE_GLIBC", glibc);
    List<String> pin = cudaMajor.isEmpty() ? List.of() : List.of("cuda-version=" + cudaMajor);
    String title =
        specs.stream().map(CondaPackages::nameOf).distinct().collect(Collectors.joining(" "));
    return new CondaPackages(title, parameter, Lists.concat(specs, pin), environment);
  }

  /** The package that a spec such as {@code fmt>=11} names. */
  public static String nameOf(String spec) {
    return spec.split("[=<>!~]", 2)[0];
  }

  private static String platform(String processor) {
    return processor.equals("x86_64") ? "linux-64" : "linux-" + processor;
  }
}
