package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.Offload;
import io.fatbin.cuda.toolchain.Clang;
import io.fatbin.cuda.toolchain.ClangCompiler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Clang's commands that take IR for NVIDIA GPUs further. */
public final class IrTools {
  /** Division and roots are approximated by the back end, whose options the IR does not carry. */
  public static final List<String> FAST_BACK_END =
      List.of("-mllvm", "-nvptx-prec-divf32=0", "-mllvm", "-nvptx-prec-sqrtf32=0");

  private IrTools() {}

  /** Turns IR from text into bitcode, and changes nothing. */
  public static Command encode(Clang clang, Label label, Offload offload, Path text, Path bitcode) {
    return new Command(
        new Label("assemble", label.subject(), label.variant()),
        clang.tool(),
        converting(offload, text, bitcode),
        List.of(text),
        List.of(bitcode));
  }

  /** Clang's arguments that write IR in the form that a file's name says: .ll or .bc. */
  public static List<String> converting(Offload offload, Path from, Path to) {
    return List.of(
        "-cc1",
        "-triple",
        offload.triple(),
        to.toString().endsWith(".ll") ? "-emit-llvm" : "-emit-llvm-bc",
        "-disable-llvm-passes",
        "-x",
        "ir",
        from.toString(),
        "-o",
        to.toString());
  }

  /** Joins modules, optimizes them as one, and compiles them to PTX. */
  public static Command toPtx(
      ClangCompiler compiler,
      Label label,
      GpuArch arch,
      List<String> flags,
      List<Path> modules,
      Path ptx) {
    List<String> joined = new ArrayList<>();
    for (Path module : modules.subList(1, modules.size())) {
      joined.addAll(List.of("-Xclang", "-mlink-bitcode-file", "-Xclang", module.toString()));
    }
    Path list = ptx.resolveSibling(ptx.getFileName() + ".rsp");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--no-default-config",
                "--target=" + Offload.CUDA.triple(),
                "-march=" + arch,
                "-w"));
    arguments.addAll(compiler.bridge().locationFlags());
    arguments.addAll(flags);
    arguments.addAll(
        List.of("@" + list, "-S", "-x", "ir", modules.get(0).toString(), "-o", ptx.toString()));
    return new Command(label, compiler.clang().tool(), arguments, modules, List.of(ptx))
        .withText(list, ResponseFile.of(joined));
  }
}
