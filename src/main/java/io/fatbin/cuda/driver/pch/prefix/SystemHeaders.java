package io.fatbin.cuda.driver.pch.prefix;

import java.util.Set;
import java.util.regex.Pattern;

/** Knows toolchain headers by name: which may be reordered, and which every source has. */
public final class SystemHeaders {
  /** The C, C++, POSIX and OpenMP standards let these come in any order, and more than once. */
  private static final Pattern STANDARD =
      Pattern.compile(
          "[a-z_]+|(alloca|assert|ctype|dirent|dlfcn|errno|fcntl|fenv|float|inttypes|limits|locale"
              + "|malloc|math|memory|omp|pthread|sched|signal|std(arg|bool|def|int|io|lib)|strings?|time"
              + "|unistd|sys/(mman|resource|stat|time|types))\\.h");

  /** Each of the toolkit's public headers includes what it needs. */
  private static final Pattern TOOLKIT =
      Pattern.compile(
          "(thrust|cub|cuda|cooperative_groups)/(?!.*detail/).*|hip/hip_runtime\\.h"
              + "|(cooperative_groups|mma|cuComplex|cuda|cuda_(runtime|runtime_api|fp16|bf16|fp8|pipeline|profiler_api)"
              + "|cublas(_v2|Lt)?|curand(_kernel)?|cufft(Xt)?|cusolverDn|cusparse(_v2)?|driver_types"
              + "|device_launch_parameters|math_constants|vector_(functions|types))\\.h");

  /** Clang includes these in every CUDA source before its first line. */
  private static final Set<String> IN_EVERY_CUDA_SOURCE =
      Set.of(
          "cuda.h",
          "cuda_runtime.h",
          "cuda_runtime_api.h",
          "vector_types.h",
          "cmath",
          "cstdlib",
          "new",
          "stdlib.h",
          "string.h",
          "math.h");

  private SystemHeaders() {}

  static boolean commutes(String name) {
    return isStandard(name) || TOOLKIT.matcher(name).matches();
  }

  public static boolean isStandard(String name) {
    return STANDARD.matcher(name).matches();
  }

  public static boolean isThrust(String name) {
    return name.startsWith("thrust/") || name.startsWith("cub/");
  }

  public static boolean inEveryCudaSource(String name) {
    return IN_EVERY_CUDA_SOURCE.contains(name);
  }
}
