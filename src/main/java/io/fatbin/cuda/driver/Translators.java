package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.clang.ClangTranslator;
import io.fatbin.cuda.driver.clang.CudaTranslator;
import io.fatbin.cuda.driver.clang.HipTranslator;
import io.fatbin.cuda.driver.clang.OpenMpTranslator;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.Translator;
import io.fatbin.cuda.driver.nvcc.GccTranslator;
import io.fatbin.cuda.driver.nvcc.NvccTranslator;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Offload;
import io.fatbin.cuda.toolchain.ClangCompiler;
import io.fatbin.cuda.toolchain.Nvcc;

/** Chooses what compiles a language. A new compiler or kind of offloading is added here. */
final class Translators {
  private Translators() {}

  static Translator of(CompilePlan plan, Language language) {
    if (plan.toolchain().compiler() instanceof Nvcc nvcc) {
      return language.isForGpus()
          ? new NvccTranslator(plan, nvcc)
          : new GccTranslator(plan, language);
    }
    ClangCompiler clang = (ClangCompiler) plan.toolchain().compiler();
    if (language.isForGpus()) {
      return plan.toolchain().toolkit().offload() == Offload.HIP
          ? new HipTranslator(plan, clang, language)
          : new CudaTranslator(plan, clang);
    }
    return plan.request().toolchain().openmp()
        ? new OpenMpTranslator(plan, clang, language)
        : new ClangTranslator(plan, clang, language);
  }
}
