package io.fatbin.cuda.driver.flags;

import io.fatbin.cuda.model.options.DebugInfo;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The table of nvcc's flags, with what each does to the settings under clang and under nvcc. */
final class NvccFlags {
  /**
   * One flag.
   *
   * @param names a pattern
   * @param values a pattern for the value that follows it or an equals sign; empty if it takes none
   * @param forNvcc whether nvcc is still told of it; if not, the meaning holds for both compilers
   */
  record Row(
      String names,
      String values,
      boolean forNvcc,
      BiConsumer<NvccFlagTranslator, String> meaning) {}

  private static final String ANY = "(?s).+";
  private static final String TRUTH = "true|false";

  static final List<Row> TABLE =
      List.of(
          both("--?use_fast_math", "", (to, value) -> to.fastMath = true),
          both("-lineinfo|--generate-line-info", "", (to, value) -> to.raiseDebug(DebugInfo.LINES)),
          both("-G|--device-debug", "", (to, value) -> to.raiseDebug(DebugInfo.FULL)),
          both("--?std", "(c|gnu)\\+\\+\\w\\w", (to, value) -> to.standard = value),
          both("-Xcompiler|--compiler-options", ANY, (to, value) -> to.addForHost(items(value))),
          both("-Xptxas|--ptxas-options", ANY, (to, value) -> to.ptxas.addAll(items(value))),
          both("-res-usage|--resource-usage", "", (to, value) -> to.ptxas.add("-v")),
          both("--define-macro", ANY, (to, value) -> to.own.add("-D" + value)),
          both("--undefine-macro", ANY, (to, value) -> to.own.add("-U" + value)),
          both("--include-path", ANY, (to, value) -> to.own.add("-I" + value)),
          both(
              "-isystem|--system-include",
              ANY,
              (to, value) -> to.own.addAll(List.of("-isystem", value))),
          both("--pre-include", ANY, (to, value) -> to.own.addAll(List.of("-include", value))),
          both("--?maxrregcount", "\\d+", (to, value) -> to.limitRegisters(value)),
          both("--?fmad", TRUTH, (to, value) -> to.contract(value.equals("true"))),
          both("-w|--disable-warnings", "", (to, value) -> to.silence()),
          both("-Xfatbin|--fatbin-options", ANY, (to, value) -> to.fatbinary.addAll(items(value))),
          both("--?compress-mode", "default|none|speed|balance|size", NvccFlagTranslator::compress),
          both("--?no-compress", "", (to, value) -> to.compress("none")),
          // The plugin schedules by itself, and nvcc always gets the language extensions.
          both("-t|--threads", ANY, NvccFlags::ignore),
          both(
              "--?forward-unknown-to-host-(compiler|linker)|--?Wno-deprecated-gpu-targets",
              "",
              NvccFlags::ignore),
          macroUnderClang("--?(expt-)?extended-lambda", "", "__CUDA_MAVEN_EXTENDED_LAMBDA"),
          macroUnderClang("--?expt-relaxed-constexpr", "", "__CUDACC_RELAXED_CONSTEXPR__"),
          macroUnderClang(
              "--?default-stream", "per-thread", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1"),
          underClang("--?default-stream", "legacy|null", NvccFlags::ignore),
          deviceUnderClang("--?ftz", "true", "-fgpu-flush-denormals-to-zero"),
          deviceUnderClang("--?ftz", "false", "-fno-gpu-flush-denormals-to-zero"),
          deviceUnderClang("--?prec-div", "true", "-mllvm", "-nvptx-prec-divf32=2"),
          deviceUnderClang("--?prec-div", "false", "-mllvm", "-nvptx-prec-divf32=1"),
          deviceUnderClang("--?prec-sqrt", "true", "-mllvm", "-nvptx-prec-sqrtf32=true"),
          deviceUnderClang("--?prec-sqrt", "false", "-mllvm", "-nvptx-prec-sqrtf32=false"),
          underClang(
              "--?Werror", "[\\w,-]*all-warnings[\\w,-]*", (to, value) -> to.cuda.add("-Werror")),
          // These concern nvcc's own messages and its threads.
          underClang(
              "--?Werror",
              "(cross-execution-space-call|reorder|default-stream-launch|missing-launch-bounds|ext-lambda-captures-this|deprecated-declarations|,)+",
              NvccFlags::ignore),
          underClang("--?diag-(suppress|warn|error)|--?split-compile", ANY, NvccFlags::ignore),
          underClang(
              "-Xcudafe",
              "\"?((--diag_\\w+[= ][\\w,]+|--display_error_number)[, ]?)+\"?",
              NvccFlags::ignore),
          underClang(
              "--?allow-unsupported-compiler|--?display-error-number|--?Wext-lambda-captures-this|--?Wdefault-stream-launch",
              "",
              NvccFlags::ignore));

  private NvccFlags() {}

  private static void ignore(NvccFlagTranslator unusedTranslator, String unusedValue) {}

  private static Row both(
      String names, String values, BiConsumer<NvccFlagTranslator, String> meaning) {
    return new Row(names, values, false, meaning);
  }

  private static Row underClang(
      String names, String values, BiConsumer<NvccFlagTranslator, String> meaning) {
    return new Row(names, values, true, meaning);
  }

  private static Row macroUnderClang(String names, String values, String macro) {
    return underClang(names, values, (to, value) -> to.cuda.add("-D" + macro));
  }

  private static Row deviceUnderClang(String names, String values, String... flags) {
    return underClang(names, values, (to, value) -> to.device.addAll(List.of(flags)));
  }

  /** Nvcc splits such a value at commas, and its shell at spaces; a backslash keeps a comma. */
  private static List<String> items(String value) {
    return Stream.of(value.replace("\"", "").split("(?<!\\\\),|\\s+"))
        .filter(item -> !item.isEmpty())
        .map(item -> item.replace("\\,", ","))
        .toList();
  }
}
