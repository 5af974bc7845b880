package io.fatbin.cuda.driver.includes;

import io.fatbin.cuda.driver.flags.Flag;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A macro, as one {@code #define} or one flag gives it. */
record MacroDefinition(String name, List<String> parameters, String body) {
  static final Pattern WORD = Pattern.compile("[A-Za-z_$][\\w$]*");
  private static final Pattern DIRECTIVE =
      Pattern.compile("#define ([\\w$]+)(?:\\(([^)]*)\\))? ?(.*)", Pattern.DOTALL);

  /** Empty for any other item of a {@link DirectiveLexer}. */
  static Optional<MacroDefinition> of(String item) {
    Matcher match = DIRECTIVE.matcher(item);
    if (!match.matches()) {
      return Optional.empty();
    }
    String parameters = Objects.toString(match.group(2), "").replace("...", " __VA_ARGS__");
    return Optional.of(new MacroDefinition(match.group(1), words(parameters), match.group(3)));
  }

  static List<MacroDefinition> givenBy(List<String> flags) {
    List<MacroDefinition> given = new ArrayList<>();
    List<String> unwrapped = flags.stream().filter(word -> !word.startsWith("-X")).toList();
    for (String value : Flag.values(unwrapped, Flag.Kind.MACRO)) {
      of("#define " + value.replaceFirst("=", " ")).ifPresent(given::add);
    }
    return given;
  }

  static List<String> words(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).toList();
  }
}
