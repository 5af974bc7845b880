package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.toolchain.compiler.Gcc;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A post-processor that rewrites PTX so that ptxas accepts it and gives reproducible output. */
public final class PtxRewriter {
  private static final Pattern RENAMED =
      Pattern.compile("(?m)^\\.(?:visible|weak) \\.(?:global|const) .*? (([\\w$]+)__static__\\w+)");

  private static final Pattern FILE = Pattern.compile("(?m)^(\\s*\\.file\\s+\\d+ )\"(.*)\"$");

  private static final Pattern OF_RUNTIME =
      Pattern.compile("(?m)(^\\.weak \\.\\w+ \\.align \\d+ \\.b8 __omp_rtl_\\w+\\[\\d+];\\n)+");

  private static final Pattern NOT_ASCII = Pattern.compile("[\\x80-\\xff]");

  private PtxRewriter() {}

  /** Whether the PTX of such a request can need rewriting. */
  public static boolean needed(Request request) {
    return request.pipeline().rdc() || request.compilation().debug() != DebugInfo.NONE;
  }

  /** The command, with this post-processor on its PTX. */
  public static Command after(Command compile) {
    return compile.withPostProcessor("rewritten for ptxas", PtxRewriter::rewrite);
  }

  private static String rewrite(String ptx) {
    // Comments name sources, and ptxas refuses a letter that is not ASCII even there.
    return NOT_ASCII
        .matcher(withSortedRuntime(withoutFileTimes(withRenamedVariables(ptx))))
        .replaceAll("?");
  }

  /** Clang lists the OpenMP runtime's variables in the order of their addresses in its memory. */
  private static String withSortedRuntime(String ptx) {
    return OF_RUNTIME
        .matcher(ptx)
        .replaceAll(lines -> Matcher.quoteReplacement(sorted(lines.group())));
  }

  private static String sorted(String lines) {
    return lines.lines().sorted().collect(Collectors.joining("\n", "", "\n"));
  }

  /** Unless it is given a time and a size, ptxas writes each source's own into the line table. */
  private static String withoutFileTimes(String ptx) {
    return FILE.matcher(ptx)
        .replaceAll(file ->
            Matcher.quoteReplacement(file.group(1) + "\"" + fileName(file.group(2)) + "\", 1, 1"));
  }

  /** Ptxas ends a name at any quote, even an escaped one. */
  private static String fileName(String name) {
    return name.replace(Gcc.HERE + "/", "./").replaceAll("\\\\?\"", "\\\\042");
  }

  /**
   * Under RDC a file-local device variable gets the CUID in its name once host code uses it. Clang
   * 19 to 23 leave the old name in device code that comes earlier in the file, and declare that as
   * external, which nothing then defines.
   */
  private static String withRenamedVariables(String ptx) {
    String result = ptx;
    for (Matcher variable = RENAMED.matcher(ptx); variable.find(); ) {
      String old = Pattern.quote(variable.group(2));
      Pattern external = Pattern.compile("(?m)^\\.extern \\.(?:global|const) .* " + old + "[\\[;]");
      if (external.matcher(ptx).find()) {
        String renamed = Matcher.quoteReplacement(variable.group(1));
        result = result.replaceAll("(?<![\\w$])" + old + "(?![\\w$])", renamed);
      }
    }
    return result;
  }
}
