package io.fatbin.cuda.toolchain.provision;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The conda-forge packages that make up one part of a toolchain: CUDA, clang or GCC.
 *
 * @param parameter the setting that asks for it
 */
public record CondaPackages(String title, String parameter, List<String> specs) {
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

  public static CondaPackages cuda(String version, List<String> libraries) {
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
    List<String> specs = new ArrayList<>();
    Collections.addAll(specs, "cuda-version=" + version, "cuda-nvcc-tools", "cuda-nvcc-impl");
    Collections.addAll(specs, "cuda-cudart-dev", "cuda-cudart-static", "cuda-driver-dev");
    specs.addAll(more);
    return new CondaPackages("CUDA " + version, "cudaVersion", specs);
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
    String platform = processor.equals("x86_64") ? "linux-64" : "linux-" + processor;
    return new CondaPackages(
        "GCC for glibc " + glibc,
        "glibcVersion",
        List.of("sysroot_" + platform + "=" + glibc, "gxx_impl_" + platform + "=12"));
  }
}
