package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.toolchain.Toolchain;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the mangled names in a message into C++ names, with the host's {@code c++filt}. */
public final class Demangler {
  /** With RDC, each compiler adds a source's ID to a file-local name. */
  private static final Pattern MANGLED =
      Pattern.compile("\\b(?:__nv_static_\\d+_\\w+?_)?(_Z\\w+?)(?:__(?:static|intern)__\\w+)?\\b");

  private static final int MOST_IN_A_MESSAGE = 100;
  private static final int NAMES_AT_ONCE = 100;

  private Demangler() {}

  public static String apply(String message, Toolchain toolchain) {
    Matcher matcher = MANGLED.matcher(message);
    List<String> mangled =
        matcher.results().map(MatchResult::group).distinct().limit(MOST_IN_A_MESSAGE).toList();
    List<String> plain = names(mangled, toolchain);
    return matcher.replaceAll(name -> {
      int index = mangled.indexOf(name.group());
      return Matcher.quoteReplacement(index < 0 ? name.group() : plain.get(index));
    });
  }

  /** Each name as C++ writes it; one that cannot be read stays as it is. */
  public static List<String> names(List<String> mangled, Toolchain toolchain) {
    List<String> names = new ArrayList<>();
    for (int start = 0; start < mangled.size(); start += NAMES_AT_ONCE) {
      List<String> some =
          mangled.subList(start, Math.min(mangled.size(), start + NAMES_AT_ONCE)).stream()
              .map(name -> MANGLED.matcher(name).replaceFirst("$1"))
              .toList();
      List<String> plain =
          toolchain
              .utility("c++filt")
              .map(tool -> toolchain.run(tool, some).out().lines().toList())
              .orElse(List.of());
      names.addAll(plain.size() == some.size() ? plain : some);
    }
    return names;
  }
}
