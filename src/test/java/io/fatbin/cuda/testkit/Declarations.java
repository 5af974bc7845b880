package io.fatbin.cuda.testkit;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares preprocessed texts, declaration by declaration. */
public final class Declarations {
  private static final Pattern ATTRIBUTE =
      Pattern.compile("__attribute__ ?\\(\\((?:[^()]|\\([^()]*\\))*\\)\\)");

  private Declarations() {}

  /** Those that one of the texts has and another lacks. */
  public static Set<String> notInAll(List<String> texts) {
    List<Set<String>> split = texts.stream().map(Declarations::declarations).toList();
    Set<String> differing = new TreeSet<>();
    split.forEach(differing::addAll);
    differing.removeIf(each -> split.stream().allMatch(all -> all.contains(each)));
    return differing;
  }

  /** Splits preprocessed text after each declaration that stands in a namespace. */
  private static Set<String> declarations(String text) {
    Set<String> all = new HashSet<>();
    StringBuilder current = new StringBuilder();
    int depth = 0;
    Matcher token =
        Pattern.compile("\"(?:\\\\.|[^\"\\\\])*+\"|'.'|[{};]|[^{};\"']+|.")
            .matcher(ATTRIBUTE.matcher(text).replaceAll(""));
    while (token.find()) {
      current.append(token.group());
      boolean opensScope =
          depth == 0
              && current
                  .toString()
                  .matches("(?s).*(extern \"C(\\+\\+)?\"|namespace[\\s\\w]*)\\s*\\{");
      depth =
          Math.max(
              0,
              depth
                  + (token.group().equals("{") && !opensScope
                      ? 1
                      : token.group().equals("}") ? -1 : 0));
      if (opensScope || (depth == 0 && token.group().matches("[;}]"))) {
        all.add(current.toString().strip().replaceAll("\\s+", " "));
        current.setLength(0);
      }
    }
    return all;
  }
}
