package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.includes.Include;
import io.fatbin.cuda.driver.includes.ProjectHeaders;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.fs.FileMemo;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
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

  private final boolean askedFor;
  private final ProjectHeaders headers;
  private final FileMemo<Boolean> likely;
  private final FileMemo<Boolean> testsMacro;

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

  /** The fast path of a source's passes; none if the pom asks for the flag. */
  @Nullable FastPath without(Path source) {
    return askedFor
        ? null
        : answers ->
            headers.closure(source).stream().anyMatch(likely::get)
                ? new FastPath.Plain()
                : FastPath.Shortened.by(command -> command.minus(FLAGS), this::ignoreMacro);
  }

  /** The runtime's header only includes what the lambdas would need. */
  private boolean ignoreMacro(Collection<Path> read) {
    return read.stream()
        .noneMatch(file -> !file.endsWith("cuda_runtime.h") && testsMacro.get(file));
  }
}
