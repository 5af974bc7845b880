package io.fatbin.cuda.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads text resources from the plugin's jar. */
public final class ClasspathText {
  private ClasspathText() {}

  /** One that lies beside a class. */
  public static String text(Class<?> owner, String name) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A resource's text, with each {@code @NAME@} replaced. The parts themselves stay as they are.
   */
  public static String filled(Class<?> owner, String name, Map<String, String> parts) {
    return Pattern.compile("@([A-Z]+)@")
        .matcher(text(owner, name))
        .replaceAll(
            place -> Matcher.quoteReplacement(parts.getOrDefault(place.group(1), place.group())));
  }
}
