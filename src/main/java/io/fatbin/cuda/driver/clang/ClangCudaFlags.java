package io.fatbin.cuda.driver.clang;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.device.IrTools;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.clang.ClangCompiler;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The flags that make clang compile a CUDA source with nvcc's semantics and predefined macros. */
final class ClangCudaFlags {
  /**
   * What clang's optimizer may not assume, because nvcc's does not: that types never alias, that
   * every loop ends, that a function returns a value, that a pointer which was read is not null,
   * and that arguments are initialized. With the last it would drop the {@code if} around a load
   * whose value one lane shuffles to the others.
   */
  private static final List<String> NO_ASSUMPTIONS =
      List.of(
          "-fno-strict-aliasing",
          "-fno-finite-loops",
          "-fno-strict-return",
          "-fno-delete-null-pointer-checks",
          "-Xclang",
          "-no-enable-noundef-analysis");

  private static final Pattern PER_THREAD =
      Pattern.compile("(?:-Wp,)?-([DU])CUDA_API_PER_THREAD_DEFAULT_STREAM(=.*)?");

  private final CompilePlan plan;
  private final ClangCompiler compiler;
  private volatile @Nullable List<String> hostMacros;

  ClangCudaFlags(CompilePlan plan) {
    this.plan = plan;
    this.compiler = plan.clang();
  }

  /** For the host's pass, or with an arch for that device's. */
  List<String> of(@Nullable GpuArch arch) {
    List<String> flags = ClangPasses.side(plan, arch, List.of("-fgpu-rdc", "--offload-new-driver"));
    flags.addAll(NO_ASSUMPTIONS);
    flags.addAll(nvccMacros(arch));
    if (launchesPerThread()) {
      flags.addAll(
          List.of("-D__CUDA_MAVEN_PER_THREAD", "-Xclang", "-fgpu-default-stream=per-thread"));
    }
    if (arch == null) {
      return flags;
    }
    List<String> ofHost = Objects.requireNonNullElseGet(hostMacros, this::hostMacros);
    hostMacros = ofHost;
    flags.addAll(ofHost);

    if (compiler.clang().major() >= 23) {
      flags.addAll(IrTools.NATIVE_FLOAT_ATOMICS);
    }
    if (plan.options().fastMath()) {
      flags.addAll(List.of("-fgpu-flush-denormals-to-zero", "-fgpu-approx-transcendentals"));
      flags.addAll(IrTools.FAST_BACK_END);
    }
    return flags;
  }

  /** Those that nvcc predefines and clang does not, but for the ones in {@link NvccDifference}. */
  private List<String> nvccMacros(@Nullable GpuArch arch) {
    Toolkit toolkit = plan.toolchain().toolkit();
    // CUB and Thrust put this list into kernel names, and clang derives it from one pass's arch.
    Set<Integer> archs = new TreeSet<>();
    for (GpuTarget target : plan.toolchain().targets()) {
      archs.add(target.arch().number() * 10);
    }
    List<String> flags = new ArrayList<>();
    flags.add("-U__CUDA_ARCH_LIST__");
    flags.add("-D__CUDA_ARCH_LIST__=" + Lists.join(archs).replace(" ", ""));
    flags.add("-D__CUDACC_VER_MAJOR__=" + toolkit.major());
    flags.add("-D__CUDACC_VER_MINOR__=" + toolkit.minor());
    flags.add("-D__CUDACC_VER_BUILD__=" + plan.toolchain().programs().buildNumber());
    flags.add("-D__CUDA_API_VER_MAJOR__=" + toolkit.major());
    flags.add("-D__CUDA_API_VER_MINOR__=" + toolkit.minor());
    if (plan.request().pipeline().rdc()) {
      flags.add("-D__CUDACC_RDC__");
    }
    if (plan.options().debug() == DebugInfo.FULL) {
      flags.add("-D__CUDACC_DEBUG__");
    }
    if (arch != null) {
      flags.add("-DCUDA_DOUBLE_MATH_FUNCTIONS");
    }
    // Families came with CUDA 12.9.
    if (arch != null && !arch.suffix().isEmpty() && toolkit.major() * 10 + toolkit.minor() >= 129) {
      flags.add("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + arch.number() * 10);
      if (arch.suffix().equals("a")) {
        flags.add("-D__CUDA_ARCH_SPECIFIC__=" + arch.number() * 10);
      }
    }
    return flags;
  }

  /** The macro reaches the runtime's functions, but not the launches that clang generates. */
  private boolean launchesPerThread() {
    boolean defined = false;
    for (String flag : Lists.concat(plan.options().flags().cuda(), plan.userFlags(null))) {
      Matcher macro = PER_THREAD.matcher(flag);
      defined = macro.matches() ? macro.group(1).equals("D") : defined;
    }
    return defined;
  }

  /**
   * What the host's flags do to the predefined macros, as {@code -fopenmp} and {@code -mavx} do.
   * Device code sees that under nvcc, where the host's compiler preprocesses it.
   */
  private List<String> hostMacros() {
    List<String> hostFlags = plan.hostTextFlags();
    if (hostFlags.isEmpty()) {
      return List.of();
    }
    Map<String, String> without = predefined(List.of());
    Map<String, String> with = predefined(hostFlags);
    List<String> flags = new ArrayList<>();
    for (Map.Entry<String, String> macro : without.entrySet()) {
      if (!macro.getValue().equals(with.get(macro.getKey()))) {
        flags.add("-U" + macro.getKey());
      }
    }
    for (Map.Entry<String, String> macro : with.entrySet()) {
      if (!macro.getValue().equals(without.get(macro.getKey()))) {
        flags.add("-D" + macro.getKey() + "=" + macro.getValue());
      }
    }
    return List.copyOf(flags);
  }

  private Map<String, String> predefined(List<String> more) {
    List<String> flags = new ArrayList<>(plan.toolchain().host().flags());
    flags.addAll(plan.standardFlags(Language.CUDA));
    flags.addAll(List.of("-fPIC", "-O" + plan.options().optimization()));
    flags.addAll(more);
    flags.addAll(List.of("-w", "-dM", "-E", "-x", "c++", "/dev/null"));
    // The dry run says what native stands for on this machine.
    Tool clang = compiler.clang().tool();
    String identity = clang.identity() + plan.toolchain().dryRun(flags, "hostArgs").command();
    Tool exact = new Tool(clang.executable(), identity, clang.environment());
    Map<String, String> macros = new TreeMap<>();
    for (String line : plan.toolchain().ask(exact, flags).out().lines().toList()) {
      String[] parts = line.split(" ", 3);
      macros.put(parts[1], parts.length == 3 ? parts[2] : "");
    }
    return macros;
  }
}
