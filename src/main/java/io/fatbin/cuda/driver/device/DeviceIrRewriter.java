package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.engine.graph.Command;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites the unoptimized IR of a CUDA source's device side, where no flag or header makes clang
 * do what nvcc does.
 */
public final class DeviceIrRewriter {
  private static final int WIDE = 16;
  private static final String UNFLUSHED_FMA = "asm \"fma.rn.f32 $0, $1, $2, $3;\", \"=f,f,f,f\"";
  private static final Pattern ROOTS_SETTING =
      Pattern.compile("(@[\\w.]+) = .* c\"__CUDA_PREC_SQRT\\\\00\".*");
  private static final Pattern REFLECT =
      Pattern.compile("(  %\\S+ = )call i32 @__nvvm_reflect\\(ptr [^@]*(@[\\w.]+).*");
  private static final Pattern STATIC_NAME = Pattern.compile("@_ZL\\d+(\\w+)");
  private static final Pattern STATIC =
      Pattern.compile(
          "(@\\w+) = internal (addrspace\\([14]\\) )(?:global|(?<=4\\) )constant(?=.*"
              + " (?:zeroinitializer|0|null|0\\.0+e\\+00), align))");
  private static final Pattern SHARED_ARRAY =
      Pattern.compile(
          "(@\\S+ = [^\\[]*addrspace\\(3\\) global ((?:\\[\\d+ x )+)([^\\]]+)].*, align"
              + " )[1248]\\b(.*)");
  private static final Pattern ASM =
      Pattern.compile(
          "(?<call> call [^\"]* asm )(?<text>\"[^\"]*\","
              + " )(?<constraints>\"[^\"]*)(?<operands>\"\\(.*\\)) #\\d+");
  private static final Pattern CHANGING = Pattern.compile("\\batom\\.|%(clock|globaltimer|pm\\d)");
  private static final Pattern DIVISION =
      Pattern.compile("fdiv (?:[a-z]+ )*float (?!1\\.000000e\\+00)([^,]+), (%[^,]+)");
  private static final Pattern TO_ZERO =
      Pattern.compile(
          "call (float|double) @llvm\\.nvvm\\.(u?)(i|ll)2[fd]\\.rz(\\([^)]*\\))( #\\d+)?");

  private final int clang;
  private final boolean preciseRoots;
  private final boolean fastDivision;
  private final boolean optimized;
  private final boolean flushes;
  private final boolean relocatable;
  private final StringBuilder out = new StringBuilder();
  private String rootsSetting = "";
  private final WideCopies copies = new WideCopies();
  private String function = "";
  private final Set<String> statics = new HashSet<>();

  private DeviceIrRewriter(int clang, List<String> frontEnd) {
    this.clang = clang;
    preciseRoots = !last(frontEnd, "-nvptx-prec-sqrtf32=").matches(".*=(0|false)");
    fastDivision = last(frontEnd, "-nvptx-prec-divf32=").endsWith("=0");
    relocatable = frontEnd.contains("-fgpu-rdc");
    flushes = last(frontEnd, "-fdenormal-fp-math-f32=").contains("preserve-sign");
    optimized = !last(frontEnd, "-O").equals("-O0");
  }

  /** The post-processor for a major version of clang whose front end has these arguments. */
  public static Command.PostProcessor postProcessor(int clang, List<String> frontEnd) {
    return new Command.PostProcessor(
        "rewritten to match nvcc", ir -> new DeviceIrRewriter(clang, frontEnd).rewrite(ir));
  }

  private static String last(List<String> arguments, String prefix) {
    return arguments.stream().filter(each -> each.startsWith(prefix)).reduce("", (a, b) -> b);
  }

  private String rewrite(String ir) {
    GlobalOrder.reproducible(ir, clang)
        .lines()
        .forEach(line -> out.append(line(line)).append('\n'));
    if (statics.isEmpty()) {
      return out.toString();
    }
    return STATIC_NAME
        .matcher(out)
        .replaceAll(name -> statics.contains(name.group()) ? "@$1" : "$0");
  }

  private String line(String line) {
    if (line.startsWith("@__clang_gpu_used_external")) {
      // It declares another source's kernel as a function, which nvlink refuses. The host's use of
      // the kernel brings that source into the link anyway.
      return line.replaceFirst("ptr] \\[.*]", "ptr] zeroinitializer");
    }
    if (line.startsWith("@")) {
      Matcher setting = ROOTS_SETTING.matcher(line);
      rootsSetting = setting.matches() ? setting.group(1) : rootsSetting;
      return line.startsWith("@_ZL") ? settable(line) : aligned(line);
    }
    if (line.contains("@__nvvm_reflect(")) {
      return answered(line);
    }
    if (line.contains(" asm \"")) {
      return withEffects(line);
    }
    if (clang < 20 && line.contains(".rz(")) {
      return TO_ZERO.matcher(line).replaceFirst(DeviceIrRewriter::roundedToZero);
    }
    if (clang >= 23 && flushes && line.contains(" call float @llvm.nvvm.fma.rn.f(")) {
      // It would be made to flush like the rest.
      return line.replaceFirst(
          "@llvm.nvvm.fma.rn.f(\\(.*\\))( #\\d+)?",
          Matcher.quoteReplacement(UNFLUSHED_FMA) + "$1 nounwind memory(none)");
    }
    if (line.startsWith("define ")) {
      function = line;
    } else if (fastDivision && line.contains(" = fdiv ") && function.contains(" @__nv_")) {
      // Nvcc's fastest division is for the source's own; libdevice needs the whole range.
      return DIVISION
          .matcher(line)
          .replaceFirst(
              "call float asm \"div.full.ftz.f32 \\$0, \\$1, \\$2;\", \"=f,f,f\"(float $1, float"
                  + " $2) nounwind memory(none)");
    } else if (line.contains(" cmpxchg ")
        && function.contains("__cuda_maven_cas")
        && !line.contains("syncscope")) {
      // Before version 23, clang drops the scope that the source gives.
      return line.replace(" monotonic monotonic", " syncscope(\"device\") monotonic monotonic");
    }

    if (!optimized) {
      return line;
    }
    // Clang 19 does not fold the tests.
    return clang >= 20 && line.contains("@llvm.nvvm.wmma.")
        ? WmmaAccesses.rewrite(line)
        : copies.rewrite(line);
  }

  /**
   * Nvcc never merges two runs of inline PTX. Unless that is volatile, clang would: even a load
   * after a store or a barrier. Its own reads of textures and surfaces are such PTX.
   */
  private static String withEffects(String line) {
    Matcher asm = ASM.matcher(line);
    if (!asm.find() || line.contains("~{memory}")) {
      return line;
    }
    if (CHANGING.matcher(asm.group("text")).find()) {
      return asm.replaceFirst(
          "${call}sideeffect ${text}${constraints}${operands} convergent nounwind");
    }
    return asm.group("text").contains("[")
        ? asm.replaceFirst(
            "${call}${text}${constraints},~{memory}${operands} convergent nounwind willreturn"
                + " memory(read)")
        : line;
  }

  /** Clang 19 would round an integer to the nearest floating-point number. */
  private static String roundedToZero(MatchResult call) {
    boolean single = call.group(1).equals("float");
    boolean narrow = call.group(3).equals("i");
    String to = single ? "f32" : "f64";
    String from = (call.group(2).isEmpty() ? "s" : "u") + (narrow ? "32" : "64");
    String constraints = (single ? "=f," : "=d,") + (narrow ? "r" : "l");
    return Matcher.quoteReplacement(
        "call %s asm \"cvt.rz.%s.%s $0, $1;\", \"%s\"%s nounwind memory(none)"
            .formatted(call.group(1), to, from, constraints, call.group(4)));
  }

  /** Libdevice asks whether roots are to be rounded correctly, and clang never says yes. */
  private String answered(String line) {
    Matcher call = REFLECT.matcher(line);
    return preciseRoots && call.matches() && call.group(2).equals(rootsSetting)
        ? call.group(1) + "add i32 0, 1"
        : line;
  }

  /**
   * A static variable that no host code names can still be set through the driver API, by the plain
   * name that nvcc gives it. Clang would take it to keep its first value.
   */
  private String settable(String line) {
    Matcher variable = STATIC.matcher(line);
    if (relocatable || !variable.lookingAt()) {
      return aligned(line);
    }
    statics.add(variable.group(1));
    return variable.replaceFirst("$1 = $2externally_initialized global");
  }

  /**
   * Nvcc aligns dynamic shared memory for any vector type, and kernels rely on that. A static array
   * is aligned too where that wastes no space, so that its accesses can be wide.
   */
  private static String aligned(String line) {
    Matcher array = SHARED_ARRAY.matcher(line);
    if (!line.contains("addrspace(3) global") || !array.matches()) {
      return line;
    }
    long bytes =
        switch (array.group(3)) {
          case "i8" -> 1;
          case "i16", "half", "%struct.__half", "%struct.__nv_bfloat16" -> 2;
          case "i64", "double" -> 8;
          default -> array.group(3).startsWith("%") ? 1 : 4;
        };
    for (String length : array.group(2).substring(1).split(" x \\[?")) {
      bytes *= Long.parseLong(length);
    }
    return bytes % WIDE == 0 ? array.group(1) + WIDE + array.group(4) : line;
  }
}
