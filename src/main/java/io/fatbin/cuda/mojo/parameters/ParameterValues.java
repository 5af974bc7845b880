package io.fatbin.cuda.mojo.parameters;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.fs.LocaleEncoding;
import io.fatbin.cuda.model.ThirdParty;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.EnumNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Parses single parameter values, as leniently as people type them. An empty element counts as one
 * that is not there, and so has the default of its {@code @Parameter}.
 */
public record ParameterValues(MojoDescriptor goal) {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?) ?([kmgt])i?b?");

  static Optional<String> optional(String parameter, @Nullable String value) {
    if (value == null || value.isBlank()) {
      return Optional.empty();
    }
    if (value.contains("${") && !value.contains("${ORIGIN}")) {
      throw new BuildException(
          "%s is '%s', which names a property that is not defined. Define it, or remove it.",
          parameter, value.strip());
    }
    LocaleEncoding.check(parameter, value.strip());
    return Optional.of(value.strip());
  }

  public String text(String parameter, @Nullable String value) {
    return optional(parameter, value).orElseGet(() -> defaultOf(parameter));
  }

  private String defaultOf(String parameter) {
    return Objects.toString(
        requireNonNull(goal.getParameterMap().get(parameter)).getDefaultValue(), "");
  }

  /** For a parameter whose default depends on the module or the machine. */
  public static String text(String parameter, @Nullable String value, String fallback) {
    return optional(parameter, value).orElse(fallback);
  }

  /** Maven has split a single string at its commas; a list may also be broken over lines. */
  public static List<String> list(String parameter, @Nullable List<@Nullable String> values) {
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

  /** Conda's specs, such as {@code fmt=11}. Maven has split a range such as {@code >=1,<2}. */
  public static List<String> packages(String parameter, @Nullable List<@Nullable String> values) {
    List<String> specs =
        withVersions(parameter, values).stream()
            .map(spec ->
                spec.toLowerCase(Locale.ROOT)
                    .replaceFirst("^conda-forge::", "")
                    .replaceFirst("^([\\w.+-]+) (?=\\d)", "$1=")
                    .replace(" ", ""))
            .toList();
    for (String spec : specs) {
      if (!ThirdParty.isPackage(spec)) {
        throw BuildException.badValue(
            parameter, spec, "the name of a conda-forge package, perhaps with a version: fmt=11");
      }
    }
    return specs;
  }

  /**
   * Names with any separator between them, each perhaps followed by a version: {@code a >= 1 b}.
   */
  static List<String> withVersions(String parameter, @Nullable List<@Nullable String> values) {
    String text = String.join(",", list(parameter, values));
    return Stream.of(text.split("[,;]\\s*(?![\\s<>=!])|\\s+(?=[A-Za-z_-])"))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  public boolean flag(String parameter, @Nullable String value) {
    return switch (text(parameter, value).toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw BuildException.badValue(parameter, String.valueOf(value), "true or false");
    };
  }

  <E extends Enum<E>> E choice(String parameter, @Nullable String value, Class<E> type) {
    return EnumNames.parse(parameter, text(parameter, value), type);
  }

  public int count(String parameter, @Nullable String value) {
    String text = text(parameter, value);
    if (!text.matches("[1-9]\\d{0,3}")) {
      throw BuildException.badValue(parameter, text, "a whole number from 1 to 9999");
    }
    return Integer.parseInt(text);
  }

  /** A size in bytes. The units are powers of 1024. */
  long size(String parameter, @Nullable String value) {
    String text = text(parameter, value);
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw BuildException.badValue(
          parameter, text, "a number with a unit, such as 500 MB or 10 GB");
    }
    return (long)
        (Double.parseDouble(size.group(1)) * Math.pow(1024, "kmgt".indexOf(size.group(2)) + 1));
  }

  /** A language standard as clang names it: {@code 20} and {@code C++20} are {@code c++20}. */
  static String standard(String parameter, String value, String language) {
    String text = value.toLowerCase(Locale.ROOT).replace(" ", "").replaceFirst("^-std=", "");
    String name = text.matches("\\d\\w") ? language + text : text;
    if (!name.matches("(c|gnu)" + Pattern.quote(language.substring(1)) + "\\d\\w")) {
      String examples = language + "17 or gnu" + language.substring(1) + "17";
      throw BuildException.badValue(parameter, value, "a standard such as " + examples);
    }
    return name;
  }

  /** A version, cut to its first parts; empty if none is given. */
  static String version(String parameter, @Nullable String value, int parts) {
    String text = text(parameter, value, "").replaceFirst("^[vV]", "").replace(',', '.');
    if (!text.matches("|\\d{1,3}(\\.\\d{1,3}){0,3}")) {
      throw BuildException.badValue(parameter, text, "numbers with dots between them");
    }
    return Stream.of(text.split("\\.")).limit(parts).collect(Collectors.joining("."));
  }

  String optimization(@Nullable String value) {
    String level = text("optimization", value).toLowerCase(Locale.ROOT).replaceFirst("^-?o", "");
    if (!level.matches("[0-3sz]")) {
      throw BuildException.badValue(
          "optimization", String.valueOf(value), "one of: 0, 1, 2, 3, s, z");
    }
    return level;
  }
}
