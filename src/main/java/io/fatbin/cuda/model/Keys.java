package io.fatbin.cuda.model;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serializes settings for a cache key. It reads all fields of a record, so none is missed. */
public final class Keys {
  private Keys() {}

  /** A text from which the values could be told apart again. */
  public static String of(@Nullable Object... values) {
    StringBuilder key = new StringBuilder();
    for (Object value : values) {
      String text = text(value);
      key.append(text.length()).append(':').append(text);
    }
    return key.toString();
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return of(items.toArray());
    }
    if (value instanceof Map<?, ?> map) {
      return of(map.keySet(), map.values());
    }
    if (!(value instanceof Record)) {
      return value == null ? "" : "=" + value;
    }
    // A record's own toString is ambiguous, and takes a tenth of a second to start.
    List<@Nullable Object> fields = new ArrayList<>();
    try {
      // Each accessor would take a quarter of a millisecond to link.
      for (Field field : value.getClass().getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          fields.add(field.get(value));
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The fields of the plugin's own records can be read", e);
    }
    return of(fields.toArray());
  }
}
