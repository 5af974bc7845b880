package io.fatbin.cuda.driver.nvcc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.includes.DirectiveLexer;
import io.fatbin.cuda.driver.includes.Include;
import io.fatbin.cuda.driver.includes.ProjectHeaders;
import io.fatbin.cuda.fs.FileMemo;
import io.fatbin.cuda.model.gpu.GpuArch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Guesses from a project's files which archs will have the same {@link PreprocessedText}. */
final class ArchForecast {
  /** Any use of the macro's value. These libraries compute with it. */
  private static final Pattern BY_ARCH =
      Pattern.compile(
          Include.OF_CUDA_LIBRARIES
              + "|__TIME|__DATE__|__CUDA_ARCH__"
              + " *([-+*/%]|[<>=!]=? *(8[1-9]|1\\d\\d)0)");

  private static final Pattern BY_GENERATION =
      Pattern.compile(
          "__CUDA_ARCH__ *[<>=!]=?+"
              + " *+(?![1-6]\\d\\d\\b|700)|NV_PROVIDES|[<\"](mma|cuda_fp[468])\\.h|__half|2half|half2|bfloat16|[(,<]"
              + " *(const )?half\\b");

  /** From this arch on, nvcc has another optimizer. */
  private static final int BLACKWELL = 100;

  private enum Sharing {
    ALL,
    WITHIN_GENERATION,
    NONE
  }

  private final ProjectHeaders headers;
  private final FileMemo<Sharing> files;

  ArchForecast(CompilePlan plan) {
    headers =
        new ProjectHeaders(
            plan.context().texts(), List.copyOf(plan.context().includeDirectories(plan.request())));
    files = FileMemo.ofText(plan.directory(), ArchForecast::scan);
  }

  /** Those of an arch's peers, itself among them, that a source will probably treat alike. */
  List<GpuArch> alike(Path source, GpuArch arch, List<GpuArch> peers) {
    Sharing least =
        headers.closure(source).stream().map(files::get).max(Sharing::compareTo).orElseThrow();
    return peers.stream().filter(peer -> group(peer, least) == group(arch, least)).toList();
  }

  /** The runtime's headers declare the same for the archs of one generation. */
  static int generation(GpuArch arch) {
    return Math.min(arch.number(), BLACKWELL) / 10;
  }

  private static int group(GpuArch arch, Sharing sharing) {
    int number = arch.number();
    return switch (sharing) {
      case ALL -> number < BLACKWELL ? 0 : BLACKWELL;
      case WITHIN_GENERATION -> generation(arch);
      case NONE -> number;
    };
  }

  /** Comments and the bodies of macros often name what the code does not use. */
  private static Sharing scan(String text) {
    if (sharing(text) == Sharing.ALL) {
      return Sharing.ALL;
    }
    List<String> items = new ArrayList<>(DirectiveLexer.wholeItems(text.getBytes(ISO_8859_1)));
    items.removeIf(item -> item.startsWith("#define") && !item.contains("__CUDA_ARCH__"));
    return sharing(String.join("\n", items));
  }

  private static Sharing sharing(String text) {
    if (BY_ARCH.matcher(text).find() || PreprocessedText.dependsOnArch(text)) {
      return Sharing.NONE;
    }
    // Many headers have atomicCAS only for archs that lack atomicAdd of a double.
    return BY_GENERATION.matcher(text).find()
            || PreprocessedText.dependsOnGeneration(text.replace("atomicCAS", ""))
        ? Sharing.WITHIN_GENERATION
        : Sharing.ALL;
  }
}
