package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.engine.graph.Command;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Puts the globals of device IR into an order that is the same in every run. In two places, clang
 * follows the addresses of its own data:
 *
 * <ul>
 *   <li>Before version 23, when it emits the file-local and template variables that host code uses,
 *       with the strings and functions that they point to.
 *   <li>When it prints PTX, if an initializer points to several variables that come later.
 * </ul>
 */
public final class GlobalOrder {
  private static final Pattern USED_BY_HOST =
      Pattern.compile(
          "@_Z(\\S*(L\\d|_GLOBAL__N_)\\S* =|\\S+ = (linkonce|weak))[^\"@]* externally_initialized"
              + " ");

  /** The order of these is the source's, and decides the layout of their memory. */
  private static final Pattern IN_SOURCE_ORDER =
      Pattern.compile("@\\d|@\\S+ = ((protected )?addrspace|[a-z_ ]*addrspace\\(3\\))");

  private static final Pattern STRING_NAME =
      Pattern.compile("\"[^\"\\n]*\"|@\\.str[\\d.]*(?![\\w$])");
  private static final Pattern NAME = Pattern.compile("\"[^\"\\n]*\"|@[\\w$.]+|@\"[^\"\\n]*\"");
  private static final Pattern USED =
      Pattern.compile("(@llvm\\.compiler\\.used = [^]]*] \\[)(.*)]");
  private static final Pattern DEBUG_LIST =
      Pattern.compile("!DICompileUnit\\(.*, globals: (!\\d+)");

  private GlobalOrder() {}

  /** The post-processor for a major version of clang. */
  public static Command.PostProcessor postProcessor(int clang) {
    return new Command.PostProcessor("globals in a fixed order", ir -> reproducible(ir, clang));
  }

  static String reproducible(String ir, int clang) {
    String text = ir;
    List<String> variables = variables(text);
    boolean shuffled =
        clang < 23 && variables.stream().filter(GlobalOrder::isUsedByHost).count() > 1;
    if (shuffled) {
      text =
          withSortedFunctions(
              withStringsNamedByRank(
                  withLinesChanged(text, "@llvm.compiler.used = ", GlobalOrder::sortedUsed)));
      variables = variables(text);
    }
    List<String> ordered = new ArrayList<>(variables);
    if (shuffled) {
      ordered.sort(Comparator.comparing(line -> keepsPlace(line) ? "" : line));
      text = withDebugInfoInOrder(text, ordered);
    }
    ordered = afterTheirTargets(ordered);
    return ordered.equals(variables)
        ? text
        : text.replace(String.join("\n", variables), String.join("\n", ordered));
  }

  /** They stand together, one to a line. */
  private static List<String> variables(String ir) {
    int start = ir.indexOf("\n@") + 1;
    int end = ir.indexOf("\n\n", start);
    return start == 0 || end < 0 ? List.of() : List.of(ir.substring(start, end).split("\n"));
  }

  private static boolean isUsedByHost(String line) {
    return line.contains(" externally_initialized ") && USED_BY_HOST.matcher(line).lookingAt();
  }

  private static boolean keepsPlace(String line) {
    return IN_SOURCE_ORDER.matcher(line).lookingAt() && !isUsedByHost(line);
  }

  /** Changes the lines that hold a text. A pattern over all of the IR would take far longer. */
  private static String withLinesChanged(String ir, String mark, UnaryOperator<String> change) {
    StringBuilder result = new StringBuilder(ir.length());
    int done = 0;
    for (int at = ir.indexOf(mark); at >= 0; at = ir.indexOf(mark, done)) {
      int start = ir.lastIndexOf('\n', at) + 1;
      result.append(ir.substring(done, start));
      done = after("\n", ir, at);
      result.append(change.apply(ir.substring(start, done)));
    }
    return result.append(ir.substring(done)).toString();
  }

  private static int after(String end, String ir, int from) {
    int at = ir.indexOf(end, from);
    return at < 0 ? ir.length() : at + end.length();
  }

  /** The list of globals that the optimizer must keep. */
  private static String sortedUsed(String line) {
    Matcher list = USED.matcher(line);
    return !list.lookingAt()
        ? line
        : list.group(1)
            + Arrays.stream(list.group(2).split(", ")).sorted().collect(Collectors.joining(", "))
            + line.substring(list.end(2));
  }

  /** Clang numbers the strings as it meets them. */
  private static String withStringsNamedByRank(String ir) {
    Map<String, String> names = new HashMap<>();
    variables(ir).stream()
        .filter(line -> STRING_NAME.matcher(line).lookingAt())
        .map(line -> line.split(" ", 2))
        .sorted(Comparator.comparing(parts -> parts[1]))
        .forEachOrdered(parts -> names.put(parts[0], "@.str." + names.size()));
    return withLinesChanged(
        ir,
        "@.str",
        line ->
            STRING_NAME
                .matcher(line)
                .replaceAll(name ->
                    Matcher.quoteReplacement(names.getOrDefault(name.group(), name.group()))));
  }

  /** Each function takes the place of another, and what lies between them stays. */
  private static String withSortedFunctions(String ir) {
    List<String> functions = new ArrayList<>();
    List<String> between = new ArrayList<>();
    int done = 0;
    for (int at = 0; at < ir.length(); at = Math.max(done, after("\n", ir, at))) {
      boolean defines = ir.startsWith("define ", at);
      if (defines || ir.startsWith("declare ", at)) {
        between.add(ir.substring(done, at));
        done = after(defines ? "\n}\n" : "\n", ir, at);
        functions.add(ir.substring(at, done));
      }
    }
    Iterator<String> sorted =
        functions.stream()
            .map(text -> Map.entry(text.substring(text.indexOf('@'), text.indexOf('\n')), text))
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .iterator();
    StringBuilder result = new StringBuilder(ir.length());
    between.forEach(text -> result.append(text).append(sorted.next()));
    return result.append(ir.substring(done)).toString();
  }

  /** Debug information has its own list of the variables. */
  private static String withDebugInfoInOrder(String ir, List<String> variables) {
    Matcher unit = DEBUG_LIST.matcher(ir);
    if (!unit.find()) {
      return ir;
    }
    String head = "\n" + unit.group(1) + " = !{";
    int start = ir.indexOf(head) + head.length();
    int end = ir.indexOf('}', start);
    Map<String, Integer> places = new HashMap<>();
    variables.forEach(line -> places.put(line.substring(line.lastIndexOf(' ') + 1), places.size()));
    List<String> entries = Arrays.asList(ir.substring(start, end).split(", "));
    entries.sort(Comparator.comparing(entry -> places.getOrDefault(entry, -1)));
    return ir.substring(0, start) + String.join(", ", entries) + ir.substring(end);
  }

  private static List<String> afterTheirTargets(List<String> variables) {
    Map<String, String> left = new LinkedHashMap<>();
    variables.forEach(line -> left.put(line.substring(0, line.indexOf(" = ")), line));
    List<String> ordered = new ArrayList<>();
    List.copyOf(left.keySet()).forEach(name -> place(name, left, ordered));
    return ordered;
  }

  private static void place(String name, Map<String, String> left, List<String> ordered) {
    String line = left.remove(name);
    if (line != null) {
      if (line.lastIndexOf('@') > 0) {
        // Numbered variables must stay in ascending order.
        NAME.matcher(line)
            .results()
            .filter(target -> !Character.isDigit(target.group().charAt(1)))
            .forEach(target -> place(target.group(), left, ordered));
      }
      ordered.add(line);
    }
  }
}
