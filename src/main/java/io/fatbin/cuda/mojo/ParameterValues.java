package io.fatbin.cuda.mojo;

import io.fatbin.cuda.engine.LocaleEncoding;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads single values as people type them. An empty element counts as one that is not there. */
final class ParameterValues {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?) ?([kmgt])i?b?");

  private ParameterValues() {}

  static Optional<String> optional(String parameter, @Nullable String value) {
    if (value == null || value.isBlank()) {
      return Optional.empty();
    }
    if (value.contains("${") && !value.contains("${ORIGIN}")) {
      throw new BuildException(
          parameter
              + " is '"
              + value.strip()
              + "', which names a property that is not defined. Define it, or remove it.");
    }
    LocaleEncoding.check(parameter, value.strip());
    return Optional.of(value.strip());
  }

  static String text(String parameter, @Nullable String value, String fallback) {
    return optional(parameter, value).orElse(fallback);
  }

  /** Maven has split a single string at its commas; a list may also be broken over lines. */
  static List<String> list(String parameter, @Nullable List<@Nullable String> values) {
    List<String> items = new ArrayList<>();
    if (values != null) {
      for (String value : values) {
        for (String line : text(parameter, value, "").split("\\R")) {
          optional(parameter, line).ifPresent(items::add);
        }
      }
    }
    return items;
  }

  static boolean flag(String parameter, @Nullable String value, boolean fallback) {
    return switch (text(parameter, value, Boolean.toString(fallback)).toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw Words.badValue(parameter, String.valueOf(value), "true or false");
    };
  }

  static <E extends Enum<E>> E choice(String parameter, @Nullable String value, E fallback) {
    return Words.parse(
        parameter, text(parameter, value, fallback.name()), fallback.getDeclaringClass());
  }

  static int count(String parameter, @Nullable String value, int fallback) {
    String text = text(parameter, value, Integer.toString(fallback));
    if (!text.matches("[1-9]\\d{0,3}")) {
      throw Words.badValue(parameter, text, "a whole number from 1 to 9999");
    }
    return Integer.parseInt(text);
  }

  /** A size in bytes. The units are powers of 1024. */
  static long size(String parameter, @Nullable String value, String fallback) {
    String text = text(parameter, value, fallback);
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw Words.badValue(parameter, text, "a number with a unit, such as 500 MB or 10 GB");
    }
    return (long)
        (Double.parseDouble(size.group(1)) * Math.pow(1024, "kmgt".indexOf(size.group(2)) + 1));
  }

  /** A language standard as clang names it: {@code 20} and {@code C++20} are {@code c++20}. */
  static String standard(String parameter, String value, String language) {
    String text = value.toLowerCase(Locale.ROOT).replace(" ", "").replaceFirst("^-std=", "");
    String name = text.matches("\\d\\w") ? language + text : text;
    if (!name.matches("(c|gnu)" + Pattern.quote(language.substring(1)) + "\\d\\w")) {
      throw Words.badValue(
          parameter,
          value,
          "a standard such as " + language + "17 or gnu" + language.substring(1) + "17");
    }
    return name;
  }

  /** A version, cut to its first parts; empty if none is given. */
  static String version(String parameter, @Nullable String value, int parts) {
    String text = text(parameter, value, "").replaceFirst("^[vV]", "").replace(',', '.');
    if (!text.matches("|\\d{1,3}(\\.\\d{1,3}){0,3}")) {
      throw Words.badValue(parameter, text, "numbers with dots between them");
    }
    return Stream.of(text.split("\\.")).limit(parts).collect(Collectors.joining("."));
  }

  static String optimization(@Nullable String value) {
    String level =
        text("optimization", value, "3").toLowerCase(Locale.ROOT).replaceFirst("^-?o", "");
    if (!level.matches("[0-3sz]")) {
      throw Words.badValue("optimization", String.valueOf(value), "one of: 0, 1, 2, 3, s, z");
    }
    return level;
  }
}
