package io.fatbin.cuda.support;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;

/** Joins lists: into one, as for a command line, or into a text for a message. */
public final class Lists {
  private Lists() {}

  /** A new list, which may be changed. */
  @SafeVarargs
  public static <T> List<T> concat(Collection<? extends T>... parts) {
    List<T> all = new ArrayList<>();
    for (Collection<? extends T> part : parts) {
      all.addAll(part);
    }
    return all;
  }

  /** The items, with commas between them. */
  public static String join(Collection<?> items) {
    StringJoiner text = new StringJoiner(", ");
    for (Object item : items) {
      text.add(item.toString());
    }
    return text.toString();
  }
}
