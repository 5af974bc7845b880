package io.fatbin.cuda.driver.flags;

import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.util.List;

/** Refuses user flags that would override what the plugin controls, such as {@code -o}. */
final class ForbiddenFlags {
  private record Rule(String flags, String remedy) {}

  private static final String OWN = "the plugin sets it";

  private static final List<Rule> COMPILER =
      List.of(
          new Rule(
              "--?(cuda-gpu-arch|offload-arch|no-offload-arch|arch|gencode|generate-code|gpu-architecture|gpu-code)(=.*)?|--(no-)?cuda-include-ptx=.*",
              "use gpuArchs"),
          new Rule("--cuda-path=.*|--ptxas-path=.*", "use cudaPath"),
          new Rule(
              "--(cuda|offload)-(host-only|device-only|compile-host-device|host-device)",
              "use mode"),
          new Rule(
              "-S|-E|-emit-llvm|-fsyntax-only|--?ptx|--?save-temps(=.*)?",
              "use emit; all partial results are kept in target/cuda/work"),
          new Rule("-f(no-)?(gpu|cuda)-rdc|-rdc(=.*)?|-dc|--relocatable-device-code.*", "use rdc"),
          new Rule("-cuid=.*|-fuse-cuid=.*", "use cuid"),
          new Rule("-shared|--shared", "use outputType"),
          new Rule("-o|--output(=.*)?", "use outputName"),
          new Rule("--?std=.*", "use standard or cStandard"),
          new Rule("-Xarch_.*", "use hostArgs, deviceArgs or archArgs"),
          new Rule("-Xcuda-ptxas", "use ptxasArgs"),
          new Rule(
              "--gcc-(install-dir|toolchain)=.*|(-ccbin|--compiler-bindir)(=.*)?",
              "use hostCompiler"),
          new Rule(
              "-foffload-lto(=.*)?|-dlto|--dlink-time-opt", "use lto, which optimizes device code"),
          new Rule("--target=.*|-target|-m32", "use targetTriple"),
          new Rule("--?cudart(=.*)?", "use cudaRuntime"),
          new Rule("-fopenmp-targets=.*", "use openmp"),
          new Rule("--rocm-path=.*", "use rocmPath"),
          new Rule("(-Xnvlink|--nvlink-options)(=.*)?", "nvlink takes no flags from the pom"),
          new Rule(
              "--?(keep|cubin|fatbin|dlink|dw|lib|run|cuda)",
              "the plugin keeps all partial results in target/cuda/work"),
          new Rule(
              "-c|-x.*|-M|-MM|-MM?D|-MP|-M[FTQJ].*|-Wp,-M.*|-include-pch|--(no-)?offload-new-driver|-###",
              OWN));

  private static final List<Rule> DEVICE =
      List.of(new Rule("-flto(=.*)?", "use lto, which optimizes device code"));
  private static final List<Rule> PTXAS =
      List.of(
          new Rule("(-arch|--gpu-name)(=.*)?", "use gpuArchs"),
          new Rule("-c|--compile-only", "use rdc"),
          new Rule("(-o|--output-file)(=.*)?", OWN));

  private static final List<Rule> LINKER =
      List.of(
          new Rule("-shared|--shared|-r", "use outputType"),
          new Rule("-o|--output(=.*)?", "use outputName"),
          new Rule("-c|-S|-E|-###", OWN));

  private ForbiddenFlags() {}

  static void check(Request request) {
    Request.Flags flags = request.compilation().flags();
    check("compilerArgs", flags.compiler(), COMPILER);
    check("hostArgs", flags.host(), COMPILER);
    check("deviceArgs", flags.device(), COMPILER);
    check("deviceArgs", flags.device(), DEVICE);
    for (List<String> ofArch : flags.arch().values()) {
      check("archArgs", ofArch, Lists.concat(COMPILER, DEVICE));
    }
    check("ptxasArgs", flags.ptxas(), PTXAS);
    check("linkerArgs", request.linking().flags(), LINKER);
  }

  static void checkCompilerFlags(String parameter, List<String> flags) {
    check(parameter, flags, COMPILER);
  }

  private static void check(String parameter, List<String> flags, List<Rule> rules) {
    for (Flag parsed : Flag.parse(flags)) {
      boolean opaque = parsed.name().matches("-Xlinker|-mllvm|-Xclang");
      for (String flag : opaque ? List.of(parsed.name()) : parsed.words()) {
        for (Rule rule : rules) {
          if (flag.matches(rule.flags())) {
            throw new BuildException("%s cannot hold %s: %s.", parameter, flag, rule.remedy());
          }
        }
      }
    }
  }
}
