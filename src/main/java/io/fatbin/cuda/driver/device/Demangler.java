package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.engine.Tool;
import io.fatbin.cuda.toolchain.Toolchain;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the mangled names in a message into C++ names, with the host's {@code c++filt}. */
public final class Demangler {
  private static final Pattern MANGLED =
      Pattern.compile("\\b(_Z\\w+?)(?:__(?:static|intern)__\\w+)?\\b");
  private static final int MOST_NAMES = 100;

  private Demangler() {}

  public static String apply(String message, Toolchain toolchain) {
    List<String> names =
        MANGLED
            .matcher(message)
            .results()
            .map(name -> name.group(1))
            .distinct()
            .limit(MOST_NAMES)
            .toList();
    Optional<Tool> filter = names.isEmpty() ? Optional.empty() : toolchain.utility("c++filt");
    List<String> plain =
        filter.map(tool -> toolchain.run(tool, names).out().lines().toList()).orElse(List.of());
    if (plain.size() != names.size()) {
      return message;
    }
    return MANGLED
        .matcher(message)
        .replaceAll(
            name -> {
              int index = names.indexOf(name.group(1));
              return Matcher.quoteReplacement(index < 0 ? name.group() : plain.get(index));
            });
  }
}
