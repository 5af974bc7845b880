package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.gpu.GpuArch;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells whether cicc could tell two archs apart by a preprocessed source. The text begins with the
 * CUDA runtime's headers, which declare more for later archs. That matters only if the rest uses
 * it.
 */
public final class PreprocessedText {
  /** Each name that those headers declare for some archs only holds one of these. */
  private static final List<String> BY_GENERATION =
      List.of(
          ("__nv_associate __nv_memcpy_async __nv_atomic __reduce_ __cluster _cluster cluster_dims"
                  + " isCluster __isC __internal_ Atomic atomicCAS atomicExch launch_bounds"
                  + " block_size(")
              .split(" "));

  /** Each function that cicc implements differently by arch holds one of these. */
  private static final List<String> BY_ARCH =
      List.of(
          ("sinpi cospi tgamma __nvvm_ __vabs __vadd __viadd __vibm __vim __vmax __vmin __vneg"
                  + " __vsad __vset __vsub")
              .split(" "));

  /** The headers that declare those names. */
  static final Pattern OF_GENERATIONS =
      Pattern.compile("sm_\\d+_rt\\.h(pp)?|device_functions\\.hpp");

  private static final String WHOLE = "whole ";

  private PreprocessedText() {}

  /** Equal for the texts of archs that can share their PTX. */
  static String digest(String text, GpuArch arch) {
    int end = text.indexOf("\"<command-line>\" 2", text.indexOf("cuda_runtime.h\" 1"));
    String rest = text.substring(Math.max(0, end));
    // Cuda.h and the C++ library call no device function, but have names such as _Atomic_word.
    String code = without(rest, driverApi(text));
    if (dependsOnArch(code)) {
      return arch.toString();
    }
    return dependsOnGeneration(without(code, "/c++/"))
        ? WHOLE + new Digest().add(text).finish()
        : new Digest().add(rest).finish();
  }

  /**
   * Whether a digest covers the runtime's headers too, because the rest uses what differs in them.
   */
  static boolean isOfWholeText(String digest) {
    return digest.startsWith(WHOLE);
  }

  /** The toolkit's cuda.h, as line markers name it. */
  private static String driverApi(String text) {
    int name = text.indexOf("cuda_runtime.h\" 1");
    return text.substring(text.lastIndexOf('"', name) + 1, Math.max(0, name)) + "cuda.h\" ";
  }

  /** A text without the lines of the system headers whose paths hold some part. */
  private static String without(String text, String path) {
    StringBuilder code = new StringBuilder();
    boolean within = false;
    for (String line : text.split("\n")) {
      if (line.startsWith("# ")) {
        within = line.contains(path) && line.substring(line.lastIndexOf('"') + 1).contains(" 3");
        code.append(line).append('\n');
      } else if (!within) {
        code.append(line).append('\n');
      }
    }
    return code.toString();
  }

  /** Whether code may call a function for which each arch has its own PTX. */
  public static boolean dependsOnArch(String code) {
    return BY_ARCH.stream().anyMatch(code::contains);
  }

  /** Whether code may use what the runtime's headers declare for some archs only. */
  public static boolean dependsOnGeneration(String code) {
    return BY_GENERATION.stream().anyMatch(code::contains)
        || (code.contains("atomicAdd") && (code.contains("float2") || code.contains("float4")));
  }
}
