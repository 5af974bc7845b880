package io.fatbin.cuda.driver.clang;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.DependencyParser;
import io.fatbin.cuda.fs.FileMemo;
import io.fatbin.cuda.toolchain.clang.NvccDifference;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fails a clang compile whose sources test a macro that only nvcc defines, such as {@code
 * __NVCC__}. Clang cannot define those: the toolkit's headers would then use nvcc's builtins.
 */
final class NvccMacroCheck {
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile("\"(?:\\\\.|[^\"\\\\\n])*+\"|//[^\n]*+|/\\*(?:[^*]++|\\*(?!/))*+\\*/");
  private static final Pattern DIRECTIVE = Pattern.compile("(?s)\\s*#\\s*(\\w*)(.*)");
  private static final Pattern KNOWS_CLANG = Pattern.compile("\\b__clang__\\b");

  /** The start of a branch that no compiler takes on Linux. */
  private static final Pattern DEAD =
      Pattern.compile(
          "\\s*#\\s*(el)?if(def)?(\\s|\\(|\\)|\\|\\||defined|\\b(0|_?WIN32|_WIN64|_MSC_VER)\\b)*+");

  private static final Pattern TRUE_FOR_BOTH = Pattern.compile("[^&!]*\\b__CUDACC__\\b[^&!]*");

  /** One #if with its other branches. */
  private static final class Conditional {
    private String error = "";
    private boolean knowsClang;
    private boolean hasEffect;
    private boolean inDeadBranch;
  }

  private final List<Path> toolkit;
  private final FileMemo<String> errors;

  NvccMacroCheck(Path directory, List<Path> toolkit) {
    this.errors = FileMemo.ofText(directory, NvccMacroCheck::firstError);
    this.toolkit = toolkit;
  }

  /** The command, with this check of the files that it reads. */
  Command after(Command compile) {
    // Whoever defines it has chosen the branch.
    if (compile.calls().getFirst().arguments().stream()
        .anyMatch(flag -> flag.equals("-D__NVCC__") || flag.startsWith("-D__NVCC__="))) {
      return compile;
    }
    DependencyParser headers = requireNonNull(compile.dependencies());
    return compile.withDependencies((report, covered) -> {
      DependencyParser.Dependencies found = headers.read(report, covered);
      String error =
          found.read().stream()
              .filter(file -> toolkit.stream().noneMatch(file::startsWith))
              .map(file -> check(file))
              .filter(text -> !text.isEmpty())
              .findFirst()
              .orElse("");
      return new DependencyParser.Dependencies(found.groups(), found.repeatable(), error);
    });
  }

  private String check(Path file) {
    String error = errors.get(file);
    return error.isEmpty() ? "" : file + ":" + error;
  }

  /**
   * The line and the message of the first test that matters. None does in a file that knows clang's
   * {@code __CUDA__}, in or under a conditional that asks for {@code __clang__}, in a branch for
   * Windows, or around pragmas.
   */
  static String firstError(String text) {
    if (errorIn(text, 0).isEmpty() || text.contains("__CUDA__")) {
      return "";
    }
    String code =
        COMMENT_OR_STRING
            .matcher(text.replaceAll("\r\n?", "\n").replaceFirst("^\u00ef\u00bb\u00bf", ""))
            .replaceAll(part -> " " + part.group().replaceAll("[^\n]", "").replace("\n", "\\\\\n"));
    Deque<Conditional> open = new ArrayDeque<>();
    int next = 1;
    for (String joined : code.split("(?<!\\\\)\n")) {
      int number = next;
      next += joined.split("\n", -1).length;
      String line = joined.replace("\\\n", "");
      Matcher directive = DIRECTIVE.matcher(line);
      String word = directive.matches() ? directive.group(1) : "";
      if (word.startsWith("if")) {
        open.push(new Conditional());
      }
      Conditional inner = open.peek();
      String error = "";
      if (inner != null && word.matches("if.*|el.*")) {
        inner.inDeadBranch = DEAD.matcher(line).matches();
        inner.knowsClang |= KNOWS_CLANG.matcher(directive.group(2)).find();
        if (inner.error.isEmpty() && !TRUE_FOR_BOTH.matcher(line).matches()) {
          inner.error = errorIn(line, number);
        }
      } else if (inner != null && word.equals("endif")) {
        open.pop();
        error = inner.hasEffect && !inner.knowsClang ? inner.error : "";
      } else if (!line.isBlank() && !word.equals("pragma")) {
        open.forEach(each -> each.hasEffect = true);
        error = errorIn(line, number);
      }
      if (!error.isEmpty()
          && open.stream().noneMatch(each -> each.knowsClang || each.inDeadBranch)) {
        return error;
      }
    }
    return "";
  }

  private static String errorIn(String text, int line) {
    for (NvccDifference row :
        NvccDifference.rows(NvccDifference.Kind.MACRO, NvccDifference.Handling.NVCC)) {
      for (String name : row.each()) {
        if (text.contains(name) && Pattern.compile("\\b" + name + "\\b").matcher(text).find()) {
          return line + ":1: error: " + row.error(name);
        }
      }
    }
    return "";
  }
}
