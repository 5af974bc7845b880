package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.driver.arch.ArchTests;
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
          ("__nv_associate __nv_memcpy_async __nv_atomic __reduce_ __cluster __nv_cluster"
                  + " threadfence_cluster cluster_dims isCluster __isC __internal_ __f2Atomic"
                  + " __f4Atomic __u128Atomic atomicCAS atomicExch block_size(")
              .split(" "));

  /** Each function that cicc implements differently by arch holds one of these. */
  private static final List<String> BY_ARCH =
      List.of(
          ("sinpi cospi tgamma __nvvm_ __vabs __vadd __viadd __vibm __vim __vmax __vmin __vneg"
                  + " __vsad __vset __vsub")
              .split(" "));

  /** The headers whose differences by arch matter only to a source that uses them. */
  static final Pattern OF_GENERATIONS =
      Pattern.compile("sm_\\d+_rt\\.h(pp)?|device_functions\\.hpp|" + ArchTests.HEADERS_OF_HALVES);

  private static final Pattern BOUNDS = Pattern.compile("launch_bounds_*\\s*\\(");

  private static final String WHOLE = "whole ";
  private static final String OF_ONE_ARCH = "only ";

  private PreprocessedText() {}

  /**
   * Equal for the texts of archs that can share their PTX.
   *
   * @param whole whether the device code is known to use what the headers declare for some archs
   *     only
   */
  static String digest(String text, GpuArch arch, boolean whole) {
    int end = text.indexOf("\"<command-line>\" 2", text.indexOf("cuda_runtime.h\" 1"));
    String rest = text.substring(Math.max(0, end));
    // Cuda.h and the C++ library call no device function, but may have such names.
    String driverApi = Pattern.quote(driverApi(text));
    if (dependsOnArch(without(rest, driverApi))) {
      return OF_ONE_ARCH + arch;
    }
    return whole
            || dependsOnGeneration(
                without(rest, driverApi + "|/c\\+\\+/|/" + ArchTests.HEADERS_OF_HALVES + "\""))
        ? WHOLE + new Digest().add(text).finish()
        : new Digest().add(rest).finish();
  }

  /** Whether no other arch can have this digest. */
  static boolean isOfOneArch(String digest) {
    return digest.startsWith(OF_ONE_ARCH);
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

  /** A text without line markers, and without the system headers whose paths match a pattern. */
  private static String without(String text, String path) {
    Pattern paths = Pattern.compile(path);
    StringBuilder code = new StringBuilder();
    boolean within = false;
    for (String line : text.split("\n")) {
      if (line.startsWith("# ")) {
        within =
            paths.matcher(line).find() && line.substring(line.lastIndexOf('"') + 1).contains(" 3");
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
        || (code.contains("atomicAdd") && (code.contains("float2") || code.contains("float4")))
        || BOUNDS.matcher(code).results().anyMatch(bounds -> mayHaveThird(code, bounds.end()));
  }

  /**
   * Whether the arguments that begin at a place may be three. Before sm_90 that bound is dropped.
   */
  private static boolean mayHaveThird(String code, int start) {
    int commas = 0;
    int depth = 1;
    for (int at = start; at < code.length() && depth > 0; at++) {
      char c = code.charAt(at);
      if (c == '"' || c == '\'' || code.startsWith("...", at)) {
        return true;
      }
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      commas += c == ',' && depth == 1 ? 1 : 0;
    }
    return commas > 1;
  }
}
