package io.fatbin.cuda.driver.link.inputs;

import io.fatbin.cuda.model.Request;
import java.nio.file.Path;
import java.util.List;

/** The libraries and linker flags that OpenMP needs, on the host alone or with target regions. */
public final class OpenMpRuntime {
  private OpenMpRuntime() {}

  static List<Path> libraries(LinkPlan plan) {
    if (!plan.request().toolchain().openmp()) {
      return List.of();
    }
    Path folder = plan.toolchain().clang().orElseThrow().clang().openMpRuntime().orElseThrow();
    return List.of(folder.resolve("libomptarget.so"), folder.resolve("libomp.so"));
  }

  /** The flags for a link that has these other libraries. */
  public static List<String> linkerFlags(LinkPlan plan, List<String> others) {
    Request request = plan.request();
    if (!request.toolchain().openmp()) {
      // As with nvcc, host code that asks for OpenMP gets its runtime.
      boolean asks = request.compilation().flags().forHost().contains("-fopenmp");
      return asks ? List.of("-fopenmp") : List.of();
    }
    // To check libomptarget's references, the linker would read all of LLVM's shared library.
    boolean onlyShared =
        request.linking().flags().isEmpty()
            && others.stream().allMatch(word -> word.matches(".*\\.[ao]|-Wl,--\\w+-group|-lm"));
    return onlyShared ? List.of("-Wl,--allow-shlib-undefined") : List.of();
  }
}
