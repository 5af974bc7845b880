package io.fatbin.cuda.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Values as text, and back. In a pom the constant {@code HOST_ONLY} is {@code host-only}. */
public final class Words {
  private Words() {}

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The constant that a parameter's text names, in any letter case. */
  public static <E extends Enum<E>> E parse(String parameter, String text, Class<E> type) {
    String word = text.strip().toLowerCase(Locale.ROOT).replaceAll("[_ ]", "-");
    List<String> allowed = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      if (of(constant).equals(word)) {
        return constant;
      }
      allowed.add(of(constant));
    }
    throw badValue(parameter, text, "one of: " + String.join(", ", allowed));
  }

  public static BuildException badValue(String parameter, String text, String expected) {
    return new BuildException(parameter + " cannot be '" + text + "'. Use " + expected + ".");
  }

  /** A text from which the values, and collections of them, could be told apart again. */
  static String key(Object... values) {
    StringBuilder key = new StringBuilder();
    for (Object value : values) {
      String text = value instanceof Collection<?> items ? key(items.toArray()) : value.toString();
      key.append(text.length()).append(':').append(text);
    }
    return key.toString();
  }

  /** Whether a version such as 12.9 is one of those that 12, 12.9 or an empty text stand for. */
  public static boolean isOfVersion(String version, String wanted) {
    return wanted.isEmpty() || (version + ".").startsWith(wanted + ".");
  }

  public static String join(Collection<?> items) {
    StringJoiner text = new StringJoiner(", ");
    for (Object item : items) {
      text.add(item.toString());
    }
    return text.toString();
  }
}
