package io.fatbin.cuda.conformance;

import static org.junit.Assert.assertTrue;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The instructions that carry the meaning of each kernel in a PTX text. */
final class Ptx {
  private static final Pattern FUNCTION =
      Pattern.compile("(?m)^(?:\\.\\w+ )*\\.(entry|func)\\s+(?:\\([^)]*\\)\\s*)?([\\w$]+)");
  private static final Pattern STATEMENT =
      Pattern.compile("(?:^|[;{}:])\\s*(?:@!?%?\\w+\\s+)?([a-z][\\w.]*(?:::[\\w.]+)*)([^;{}]*)");

  /** How often one of these stands in a kernel matters. */
  private static final Pattern EFFECT =
      Pattern.compile(
          "(atom|red|fence|membar|bar|barrier|mbarrier|shfl|vote|match|redux|activemask|trap|brkpt|tex|tld4|suld|sust"
              + "|wmma|mma|cp|nanosleep|pmevent|applypriority|discard|prefetch|griddepcontrol)(\\..*)?"
              + "|(ld|st)\\..*(volatile|relaxed|acquire|release|nc|c[agsv]|lu|w[bt])\\..*");

  /** Of these it only matters whether a kernel has any. */
  private static final Pattern ARITHMETIC =
      Pattern.compile(
          ".*\\.(approx|full|r[zmp]i?|rni|rna|sat|satfinite|relu|NaN)\\b.*|(div|rcp|sqrt)\\..*f\\d+"
              + "|(add|sub|mul|fma|min|max|neg|abs|set|setp)\\..*f16.*|(add|sub|mul|fma|min|max)\\..*f(32|64)"
              + "|cvt\\..*f\\d.*|(min|max|mul\\.hi|mul24|sad|dp[24]a|v[a-z]+[24]?|isspacep|mapa|getctarank|fns)\\..*");

  private final Map<String, String> bodies = new HashMap<>();

  Ptx(String text) {
    List<MatchResult> heads = FUNCTION.matcher(text).results().toList();
    for (int i = 0; i < heads.size(); i++) {
      String body =
          text.substring(
              heads.get(i).end(), i + 1 < heads.size() ? heads.get(i + 1).start() : text.length());
      if (body.contains("\n{")) {
        bodies.put(heads.get(i).group(2), body);
      }
    }
  }

  /** A function's text, from its parameters on. */
  String body(String function) {
    assertTrue(function + " is not defined", bodies.containsKey(function));
    return bodies.get(function);
  }

  /** The instructions of a kernel and of what it calls, and "call NAME" for what is undefined. */
  Map<String, Integer> meaning(String kernel) {
    Map<String, Integer> counts = new TreeMap<>();
    collect(kernel, counts, new HashSet<>());
    return counts;
  }

  /** Whether a kernel calls a function that the text does not define. */
  boolean callsUndefined(String kernel) {
    return meaning(kernel).keySet().stream().anyMatch(name -> name.startsWith("call "));
  }

  private void collect(String function, Map<String, Integer> counts, Set<String> seen) {
    String code = body(function).replaceAll("//.*", "");
    for (Matcher statement = STATEMENT.matcher(code); statement.find(); ) {
      String name = normal(statement.group(1));
      Matcher register =
          Pattern.compile("%(clock|pm\\d|globaltimer|n?cluster|is_expl)[\\w.]*")
              .matcher(statement.group(2));
      if (name.startsWith("call")) {
        String callee = statement.group(2).replaceAll("\\([^)]*\\)|[,\\s]", "");
        if (!bodies.containsKey(callee)) {
          counts.put("call " + callee, 1);
        } else if (seen.add(callee)) {
          collect(callee, counts, seen);
        }
      } else if (register.find()) {
        counts.merge(
            register.group(), 1, register.group().contains("cluster") ? Math::max : Integer::sum);
      } else if (EFFECT.matcher(name).matches()) {
        counts.merge(name, 1, Integer::sum);
      } else if (ARITHMETIC.matcher(name).matches()) {
        counts.put(name, 1);
      }
    }
  }

  /**
   * One spelling for each instruction: without the address space, and without what is the default.
   */
  private static String normal(String name) {
    if (name.matches("(atom|red)\\..*")) {
      // Sums are the same with and without a sign.
      Set<String> parts =
          new TreeSet<>(
              List.of(
                  (name.contains(".add") ? name.replaceFirst("\\.s(32|64)", ".u$1") : name)
                      .split("\\.")));
      parts.removeAll(List.of("atom", "red", "global", "shared", "relaxed", "gpu"));
      return "atom." + String.join(".", parts);
    }
    // Rounding to a whole number flushes anyway, and a sum has no sign.
    return name.replaceFirst("^(cvt\\.r[nz]i)\\.ftz", "$1")
        .replace("redux.sync.add.s32", "redux.sync.add.u32")
        .replaceFirst("^(wmma.*)\\.(global|shared)", "$1")
        .replaceFirst("^(add|mul|fma|sub)(\\.rn)?((\\.ftz)?\\.f(32|64))$", "fma$3");
  }
}
