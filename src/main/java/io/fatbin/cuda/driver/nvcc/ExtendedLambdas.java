package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.includes.Include;
import io.fatbin.cuda.driver.includes.ProjectHeaders;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.fs.FileMemo;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets sources do without {@code --extended-lambda}, which has nvcc read {@code <functional>} in
 * every pass. A source that needs it fails without it, and then gets the plain command.
 */
final class ExtendedLambdas {
  private static final String MACRO = "__CUDACC_EXTENDED_LAMBDA__";
  private static final List<String> FLAGS = List.of("--extended-lambda", "-D" + MACRO);

  /**
   * A lambda with an attribute or a macro after its captures, or a library that tests the macro.
   */
  private static final Pattern LIKELY =
      Pattern.compile("] *(__device__|__host__|[A-Z][A-Z_]+\\b)|" + Include.OF_CUDA_LIBRARIES);

  /** Such a lambda once its macros are expanded. Line markers may stand before the attribute. */
  private static final Pattern PREPROCESSED =
      Pattern.compile("](?<!]])(?:\\s|# .*)*+__attribute__\\(\\((?:device|host)\\)");

  private final boolean askedFor;
  private final ProjectHeaders headers;
  private final FileMemo<Boolean> likely;
  private final FileMemo<Boolean> testsMacro;
  private final Map<Path, Boolean> likelyBySource = new HashMap<>();

  ExtendedLambdas(CompilePlan plan) {
    askedFor =
        Lists.concat(plan.options().flags().cuda(), plan.userFlags(null)).stream()
            .anyMatch(flag -> flag.endsWith("extended-lambda") || flag.contains(MACRO));
    headers =
        new ProjectHeaders(
            plan.context().texts(), List.copyOf(plan.context().includeDirectories(plan.request())));
    likely =
        FileMemo.ofText(
            plan.directory(), text -> text.contains(MACRO) || LIKELY.matcher(text).find());
    testsMacro = FileMemo.ofText(plan.directory(), text -> text.contains(MACRO));
  }

  /**
   * The fast path of a source's passes; none if the pom asks for the flag.
   *
   * @param preprocessor gives the source's text, to tell whether a likely lambda is really in it
   */
  @Nullable FastPath without(Path source, Supplier<Command> preprocessor) {
    if (askedFor) {
      return null;
    }
    return answers -> {
      if (isLikely(source)) {
        if (!answers.hasNext()) {
          Command scan =
              preprocessor
                  .get()
                  .minus(FLAGS)
                  .withPostProcessor(
                      "whether it has no extended lambda",
                      text -> PREPROCESSED.matcher(text).find() ? "" : "none");
          return new FastPath.NeedsHelper(scan, null, true);
        }
        if (answers.next().filter(this::findsNone).isEmpty()) {
          return new FastPath.Plain();
        }
      }
      return FastPath.Shortened.by(command -> command.minus(FLAGS), this::ignoreMacro);
    };
  }

  /** The answers to a fast path depend on this, so an edit during the build must not change it. */
  private boolean isLikely(Path source) {
    return likelyBySource.computeIfAbsent(
        source, _ -> headers.closure(source).stream().anyMatch(likely::get));
  }

  private boolean findsNone(HelperOutput scan) {
    return scan.file().toFile().length() > 0 && ignoreMacro(scan.read());
  }

  /** The runtime's header only includes what the lambdas would need. */
  private boolean ignoreMacro(Collection<Path> read) {
    return read.stream()
        .noneMatch(file -> !file.endsWith("cuda_runtime.h") && testsMacro.get(file));
  }
}
