package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.clang.ClangBackend;
import io.fatbin.cuda.driver.clang.ClangCudaBackend;
import io.fatbin.cuda.driver.clang.HipBackend;
import io.fatbin.cuda.driver.clang.OpenMpBackend;
import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.nvcc.GccBackend;
import io.fatbin.cuda.driver.nvcc.NvccBackend;
import io.fatbin.cuda.driver.pch.Preambles;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.toolchain.compiler.Nvcc;
import io.fatbin.cuda.toolchain.toolkit.Vendor;

/** Chooses the backend that compiles a language. Add a new compiler or offloading kind here. */
public final class Backends {
  private final CompileContext context;
  private final boolean usePreambles;
  private final Preambles preambles;

  public Backends(CompileContext context, boolean usePreambles) {
    this.context = context;
    this.usePreambles = usePreambles;
    this.preambles = new Preambles(context, usePreambles);
  }

  public CompileContext context() {
    return context;
  }

  boolean usePreambles() {
    return usePreambles;
  }

  CompilerBackend of(CompilePlan plan, Language language) {
    if (plan.toolchain().compiler() instanceof Nvcc nvcc) {
      return language.isForGpus()
          ? new NvccBackend(plan, nvcc, usePreambles)
          : new GccBackend(plan, language);
    }
    if (language.isForGpus()) {
      return plan.toolchain().toolkit().vendor() == Vendor.AMD
          ? new HipBackend(plan, preambles, language)
          : new ClangCudaBackend(plan, preambles);
    }
    return plan.request().toolchain().openmp()
        ? new OpenMpBackend(plan, preambles, language)
        : new ClangBackend(plan, preambles, language);
  }
}
