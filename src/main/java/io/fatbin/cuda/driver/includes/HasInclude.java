package io.fatbin.cuda.driver.includes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the headers that conditions ask for with {@code __has_include}, through any macros. No
 * compiler reports those that it did not find. Each definition of a macro counts, live or not.
 */
final class HasInclude {
  /** The operator, and the toolchain's macros for it, whose definitions are not read. */
  private static final Pattern OPERATOR = Pattern.compile("(?i).*has_(include|embed)(_next)?");

  private static final Pattern DEFINED = Pattern.compile("\\bdefined ?\\(? ?[\\w$]+");
  private static final Pattern NAME = Pattern.compile("<([^>\\x00]+)>|\"([^\"\\x00]+)\"");

  private final Map<String, List<MacroDefinition>> macros = new HashMap<>();
  private final Set<String> asking = new HashSet<>();

  HasInclude(List<MacroDefinition> definitions) {
    definitions.forEach(
        each -> macros.computeIfAbsent(each.name(), key -> new ArrayList<>()).add(each));
    for (int known = -1; known < asking.size(); ) {
      known = asking.size();
      for (MacroDefinition each : definitions) {
        if (mayAsk(each.body())) {
          asking.add(each.name());
        }
      }
    }
  }

  /** Whether a text names the operator, or a macro for it. */
  static boolean occursIn(String text) {
    return text.contains("has_include")
        || text.contains("HAS_INCLUDE")
        || text.contains("__has_embed");
  }

  /** The headers that a condition may ask for; empty if a name is put together by macros. */
  Optional<Set<Include>> askedBy(String condition) {
    Search search = new Search();
    return !mayAsk(condition) || search.text(condition, List.of())
        ? Optional.of(search.found)
        : Optional.empty();
  }

  private boolean mayAsk(String text) {
    return occursIn(text) || asking.stream().anyMatch(text::contains);
  }

  /** Each method returns whether all names could be told. */
  private final class Search {
    private final Set<Include> found = new HashSet<>();
    private final Set<String> expanded = new HashSet<>();
    private final Set<String> resolved = new HashSet<>();

    boolean text(String whole, List<String> parameters) {
      String text = DEFINED.matcher(whole).replaceAll("");
      for (Matcher word = MacroDefinition.WORD.matcher(text); word.find(); ) {
        String name = word.group();
        if ((asking.contains(name) || OPERATOR.matcher(name).matches())
            && !use(name, text.substring(word.end()).strip(), parameters)) {
          return false;
        }
      }
      return true;
    }

    private boolean use(String name, String rest, List<String> parameters) {
      boolean builtIn = name.startsWith("__has_include");
      boolean told =
          rest.startsWith("(")
              ? arguments(rest).stream().allMatch(each -> name(each, parameters))
              : !builtIn || rest.isEmpty();
      return told
          && !name.equals("__has_embed")
          && (!expanded.add(name)
              || definitions(name).allMatch(each -> text(each.body(), each.parameters())));
    }

    private boolean name(String text, List<String> parameters) {
      Matcher name = NAME.matcher(text);
      if (name.matches()) {
        boolean quoted = name.group(1) == null;
        found.add(new Include(name.group(quoted ? 2 : 1), quoted));
        // Between angle brackets, a macro may be expanded.
        return quoted
            || MacroDefinition.words(text).stream()
                .noneMatch(word -> parameters.contains(word) || macros.containsKey(word));
      }
      return text.chars().noneMatch(c -> "#<\"(".indexOf(c) >= 0)
          && MacroDefinition.words(text).stream()
              .filter(word -> !parameters.contains(word) && resolved.add(word))
              .allMatch(word -> definitions(word).allMatch(each -> name(each.body(), List.of())));
    }
  }

  private Stream<MacroDefinition> definitions(String name) {
    return macros.getOrDefault(name, List.of()).stream();
  }

  /** Those of the call with which a text starts. One that holds a call itself is cut short. */
  private static List<String> arguments(String text) {
    int end = text.indexOf(')');
    return end < 0
        ? List.of(text)
        : Stream.of(text.substring(1, end).split(",")).map(String::strip).toList();
  }
}
