package io.fatbin.cuda.build.errors;

import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.toolchain.clang.NvccDifference;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The table of advice for a job that has failed, by what its tool printed. */
public final class Remedies {
  private static final int KILLED = 128 + 9;

  /** NVIDIA's tools do not say why a write failed. */
  private static final long LITTLE_SPACE = 1 << 20;

  private static final String MEND_SOURCE = "Mend the source; the compiler's errors are above.";
  private static final String USE_RDC =
      "Device code that calls into another source needs rdc=true.";

  private record Remedy(String verbs, String symptom, String advice) {}

  /** The first that fits is given. */
  private static final List<Remedy> REMEDIES =
      List.of(
          new Remedy(
              "compile|bundle",
              NvccDifference.NEEDS_NVCC,
              "Set compiler to nvcc or auto, and remove clangPath and clangVersion."),
          new Remedy(
              "compile",
              "initialization is not supported for __shared__|invalid % escape in inline"
                  + " assembly|unknown register name|__clang_cuda_runtime_wrapper.h.*\\n"
                  + ".*error",
              "Clang refuses this where nvcc does not. Change the source, or set compiler=nvcc."),
          new Remedy(
              "device-link",
              "not declared __global__",
              "With clang, a kernel that device code launches must be in the same source. Move it,"
                  + " or set compiler=nvcc."),
          new Remedy(
              "compile",
              "reference to __global__ function|kernel launch from __device__|separate compilation"
                  + " mode",
              "A launch from device code needs rdc=true, and nvcc or clang 22 or newer."),
          new Remedy(
              "compile",
              "file not found|error: .*: No such file",
              "Add the header's folder to includeDirectories, or install the library that has it."),
          new Remedy("compile", "lld: error: undefined", USE_RDC),
          new Remedy("compile|lower", "", MEND_SOURCE),
          new Remedy("assemble", "\\.cuh?:\\d+.*error", MEND_SOURCE),
          new Remedy("assemble", "Unresolved extern", USE_RDC),
          new Remedy(
              "assemble",
              "requires \\.target|not supported on \\.target",
              "Guard that code with __CUDA_ARCH__, or take the arch out of gpuArchs."),
          new Remedy(
              "check",
              "bytes on the host",
              "A type must have one layout in all passes: look for #if on __CUDA_ARCH__ in it, or"
                  + " on a macro that only hostArgs, deviceArgs or archArgs define."),
          new Remedy(
              "link",
              "__start_\\w+_entries",
              "The link has lost the table of kernels, so none would be registered. Take the linker"
                  + " script or the flag that discards it out of linkerArgs."),
          new Remedy(
              "check",
              "",
              "A kernel or device variable must exist in the host pass and in the device passes"
                  + " alike: look for #if on __CUDA_ARCH__ around its definition or its only use."
                  + " launchCheck=false turns this check off."),
          new Remedy(
              "device-link",
              "Undefined reference|undefined \\w* ?symbol",
              "Add the source or the library that defines it, built with rdc=true."),
          new Remedy(
              "link",
              "(cannot|unable to) find (library )?-lcuda\\b",
              "The toolkit has no stubs/libcuda.so, and no driver is installed. Install the"
                  + " toolkit's driver stubs (conda's cuda-driver-dev), or add their folder to"
                  + " libraryDirectories."),
          new Remedy(
              "link",
              "(cannot|unable to) find|no such file",
              "Check the name in libraries, or add its folder to libraryDirectories."),
          new Remedy(
              "link",
              "undefined (reference to|symbol:) .?main\\b",
              "An executable needs a main function. For a library, set outputType to shared or"
                  + " static."),
          new Remedy(
              "link",
              "undefined (reference|symbol)",
              "Add the source that defines it, or name its library in libraries."),
          new Remedy(
              "link",
              "multiple definition|duplicate symbol",
              "Define it once, or give each program its own execution with outputName and"
                  + " includes."));

  private Remedies() {}

  /** Whether a failure lies in the sources and the settings, and not in the machine's state. */
  public static boolean isLasting(RunSummary.Message failure) {
    return !wasKilled(failure)
        && !failure.text().contains("No space left")
        && !failure.text().startsWith("error: java.");
  }

  private static boolean wasKilled(RunSummary.Message failure) {
    return failure.exitCode() == KILLED || failure.text().contains("command: Killed");
  }

  static String of(RunSummary.Message failure, Path directory) {
    if (wasKilled(failure)) {
      return "The tool was killed, most likely because memory ran out. Lower jobs (-Dcuda.jobs=1),"
          + " or add memory.";
    }
    if (failure.text().contains("No space left")
        || directory.toFile().getUsableSpace() < LITTLE_SPACE) {
      return "The disk is full. Free some space, and build again.";
    }
    if (failure.text().isBlank()) {
      int code = failure.exitCode();
      return "The tool ended with exit code " + code + "; -Dcuda.verbose shows its command.";
    }
    for (Remedy remedy : REMEDIES) {
      if (failure.label().verb().matches(remedy.verbs())
          && Pattern.compile(remedy.symptom()).matcher(failure.text()).find()) {
        return remedy.advice();
      }
    }
    return "The cause is above.";
  }
}
