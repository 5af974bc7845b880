package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.clang.Clang;
import io.fatbin.cuda.toolchain.clang.ClangCompiler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The clang commands that take LLVM IR as input: to encode it as bitcode, or compile it to PTX. */
public final class IrTools {
  /** Division and roots are approximated by the back end, whose options the IR does not carry. */
  public static final List<String> FAST_BACK_END =
      List.of("-mllvm", "-nvptx-prec-divf32=0", "-mllvm", "-nvptx-prec-sqrtf32=0");

  /** From clang 23, atomicAdd of a float is a loop without this. */
  public static final List<String> NATIVE_FLOAT_ATOMICS =
      List.of("-mllvm", "-nvptx-allow-ftz-atomics");

  private IrTools() {}

  /** Turns IR from text into bitcode, and changes nothing. */
  public static Command encode(Clang clang, Label label, String triple, Path text, Path bitcode) {
    List<String> arguments =
        Lists.concat(
            List.of("-cc1", "-triple", triple, "-emit-llvm-bc", "-disable-llvm-passes"),
            List.of("-x", "ir", text.toString(), "-o", bitcode.toString()));
    return new Command(label, clang.tool(), arguments, List.of(text), List.of(bitcode));
  }

  /** The flags with which clang takes IR for an arch. */
  public static List<String> backEndFlags(ClangCompiler compiler, GpuArch arch) {
    return Lists.concat(
        List.of("--no-default-config", "--target=" + Offload.CUDA.triple(), "-march=" + arch, "-w"),
        compiler.shim().locationFlags());
  }

  /**
   * Joins modules, optimizes them as one, and compiles them to PTX.
   *
   * @param libraries modules of which only what the others need is taken
   */
  public static Command toPtx(
      ClangCompiler compiler,
      Label label,
      GpuArch arch,
      List<String> flags,
      List<Path> modules,
      List<Path> libraries,
      Path ptx) {
    List<String> joined = new ArrayList<>();
    for (Path module : modules.subList(1, modules.size())) {
      joined.addAll(List.of("-Xclang", "-mlink-bitcode-file", "-Xclang", module.toString()));
    }
    for (Path library : libraries) {
      joined.addAll(List.of("-Xclang", "-mlink-builtin-bitcode", "-Xclang", library.toString()));
    }
    List<Path> inputs = Lists.concat(modules, libraries);
    Path list = ptx.resolveSibling(ptx.getFileName() + ".rsp");
    List<String> arguments = Lists.concat(backEndFlags(compiler, arch), flags);
    arguments.addAll(
        List.of("@" + list, "-S", "-x", "ir", modules.getFirst().toString(), "-o", ptx.toString()));
    return PtxRewriter.after(
        new Command(label, compiler.clang().tool(), arguments, inputs, List.of(ptx))
            .withText(list, ResponseFiles.of(joined)));
  }
}
