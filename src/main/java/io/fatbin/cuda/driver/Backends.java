package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.clang.ClangBackend;
import io.fatbin.cuda.driver.clang.ClangCudaBackend;
import io.fatbin.cuda.driver.clang.HipBackend;
import io.fatbin.cuda.driver.clang.OpenMpBackend;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.nvcc.GccBackend;
import io.fatbin.cuda.driver.nvcc.NvccBackend;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Offload;
import io.fatbin.cuda.toolchain.ClangCompiler;
import io.fatbin.cuda.toolchain.Nvcc;

/** Chooses what compiles a language. A new compiler or kind of offloading is added here. */
final class Backends {
  private Backends() {}

  static CompilerBackend of(CompilePlan plan, Language language) {
    if (plan.toolchain().compiler() instanceof Nvcc nvcc) {
      return language.isForGpus() ? new NvccBackend(plan, nvcc) : new GccBackend(plan, language);
    }
    ClangCompiler clang = (ClangCompiler) plan.toolchain().compiler();
    if (language.isForGpus()) {
      return plan.toolchain().toolkit().offload() == Offload.HIP
          ? new HipBackend(plan, clang, language)
          : new ClangCudaBackend(plan, clang);
    }
    return plan.request().toolchain().openmp()
        ? new OpenMpBackend(plan, clang, language)
        : new ClangBackend(plan, clang, language);
  }
}
