package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.toolchain.compiler.Nvcc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.codehaus.plexus.util.cli.CommandLineUtils;
import org.jspecify.annotations.Nullable;

/**
 * The flags that nvcc gives its programs, from {@code --dryrun}, without any that name a file. Nvcc
 * prints shell commands, so none of the user's paths and defines go through it.
 */
final class NvccDryRun {
  private static final String SOURCE = "SOURCE.cu";

  private static final Set<String> WITH_FILE =
      Set.of(
          "-o",
          "-olto",
          "-x",
          "-isystem",
          "--orig_src_file_name",
          "--orig_src_path_name",
          "--gen_c_file_name",
          "--stub_file_name",
          "--module_id_file_name",
          "--include_file_name",
          "--gen_device_file_name");

  private static final Pattern OF_PLUGIN =
      Pattern.compile(
          " (-arch=\\S+|-m64|--compile-only|--generate-line-info|-g|--dont-merge-basicblocks|--return-at-end|-maxrregcount=\\d+|--fmad"
              + " \\w+|-w)(?= |$)");
  private static final Set<String> ACTIONS = Set.of("-E", "-c", "--gen_module_id_file");

  private final List<List<String>> steps = new ArrayList<>();
  private final Map<GpuArch, List<String>> deviceCompilers = new HashMap<>();
  private final Nvcc nvcc;

  NvccDryRun(CompilePlan plan, Nvcc nvcc) {
    this.nvcc = nvcc;
    ProcessRunner.Exit exit = plan.toolchain().ask(nvcc.tool(), arguments(plan));
    if (!exit.succeeded()) {
      List<String> errors = exit.text().lines().filter(line -> !line.startsWith("#$")).toList();
      throw new BuildException(
          "%s refuses a setting:\n  %s\nCheck %s.",
          nvcc, String.join("\n  ", errors), CompilerPass.PARAMETERS);
    }
    for (String line :
        exit.text().lines().filter(line -> line.matches("#\\$ (?!\\w+=).*")).toList()) {
      try {
        steps.add(List.of(CommandLineUtils.translateCommandline(line.substring(3))));
      } catch (Exception e) {
        throw new BuildException(e, "%s prints a step that the plugin cannot read: %s", nvcc, line);
      }
    }
  }

  /** For the preprocessor: of the host, or of an arch. */
  List<String> preprocessor(@Nullable GpuArch arch) {
    List<String> reader = arch == null ? stepOf("cudafe++") : cicc(arch);
    return flags(find(step -> step.contains("-E") && reader.contains(step.getLast())));
  }

  /** For cudafe++, which turns a source into plain C++ for the host. */
  List<String> frontEnd() {
    return flags(stepOf("cudafe++"));
  }

  /** For cicc, which compiles to PTX and writes the host's stubs. */
  List<String> deviceCompiler(GpuArch arch) {
    return deviceCompilers.computeIfAbsent(arch, key -> flags(cicc(arch)));
  }

  /** For ptxas, beyond those that follow from the parameters and from the table of flags. */
  List<String> assembler() {
    String own = OF_PLUGIN.matcher(" " + String.join(" ", flags(stepOf("ptxas")))).replaceAll("");
    return List.of(own.split(" ")).stream().filter(flag -> !flag.isEmpty()).toList();
  }

  /** For fatbinary: the device compiler's options, for a link that compiles the IR. */
  List<String> bundler() {
    String ofPlugin = "-64|-g|--device-c|--(cmdline|create|ident|image\\d?|embedded-fatbin)=.*";
    return flags(stepOf("fatbinary")).stream().filter(flag -> !flag.matches(ofPlugin)).toList();
  }

  /** For the compiler of what cudafe++ wrote. */
  List<String> hostCompiler() {
    return flags(find(step -> step.contains("-c") && step.contains("c++")));
  }

  private List<String> cicc(GpuArch arch) {
    return find(
        step -> step.getFirst().endsWith("cicc") && step.contains("compute_" + arch.code()));
  }

  private List<String> stepOf(String program) {
    return find(step -> step.getFirst().endsWith(program));
  }

  private List<String> find(Predicate<List<String>> wanted) {
    for (List<String> step : steps) {
      if (wanted.test(step)) {
        return step;
      }
    }
    throw new BuildException(
        "%s works in steps that the plugin does not know.\nUse another toolkit, or compiler=clang.",
        nvcc);
  }

  private static List<String> flags(List<String> step) {
    List<String> flags = new ArrayList<>();
    for (int i = 1; i < step.size(); i++) {
      String word = step.get(i);
      if (WITH_FILE.contains(word)) {
        i++;
      } else if (!word.startsWith("-I") && !word.contains("SOURCE.") && !ACTIONS.contains(word)) {
        flags.add(word);
      }
    }
    return flags;
  }

  private static List<String> arguments(CompilePlan plan) {
    Request.Pipeline pipeline = plan.request().pipeline();
    Request.Compilation options = plan.options();
    List<String> arguments = new ArrayList<>(List.of("--dryrun", "--keep", "-c", SOURCE));
    arguments.addAll(List.of("-ccbin", plan.toolchain().host().driver().executable().toString()));
    arguments.add("-std=" + options.standard().replace("gnu", "c"));
    // Clang has both extensions without being asked.
    arguments.addAll(List.of("--extended-lambda", "--expt-relaxed-constexpr"));
    arguments.addAll(List.of("-Wno-deprecated-gpu-targets", "-rdc=" + pipeline.rdc()));
    for (GpuTarget target : plan.toolchain().targets()) {
      String code = target.arch().code();
      String made = pipeline.lto() ? "[sm_" + code + ",lto_" + code + "]" : "sm_" + code;
      arguments.add("-gencode=arch=compute_" + code + ",code=" + made);
    }
    arguments.addAll(
        switch (options.debug()) {
          case NONE -> List.<String>of();
          case LINES, HOST -> List.of("-lineinfo");
          case FULL -> List.of("-G");
        });
    arguments.addAll(options.fastMath() ? List.of("--use_fast_math") : List.of());
    if (options.optimization().equals("0") && options.debug() != DebugInfo.FULL) {
      arguments.addAll(List.of("-Xcicc", "-O0"));
    }
    arguments.addAll(options.flags().cuda());
    return arguments;
  }
}
