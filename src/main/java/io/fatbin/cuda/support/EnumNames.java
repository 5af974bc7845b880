package io.fatbin.cuda.support;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Spells enum constants as a pom does, and reads them back. In a pom the constant {@code HOST_ONLY}
 * is {@code host-only}.
 */
public final class EnumNames {
  private EnumNames() {}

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
    throw BuildException.badValue(parameter, text, "one of: " + String.join(", ", allowed));
  }
}
