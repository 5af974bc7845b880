package io.fatbin.cuda.model;

import static org.junit.Assert.assertEquals;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.Test;

/** Each field of a request is in a key, or is listed here with the reason why it need not be. */
public class KeysTest {
  private static final Set<String> IN_NO_KEY =
      Set.of(

          // These change no job; a goal that packs has a stamp of its own.
          "publishing.embed",
          "publishing.embedPath",
          "publishing.libraries",
          "publishing.prebuilt",
          "publishing.jniCheck");

  private static final String SAME = "";

  @Test
  public void everyFieldOfARequestChangesItsKey() throws ReflectiveOperationException {
    Map<String, Object> samples = samples(Request.class);
    Set<String> unkeyed = new TreeSet<>();
    for (Map.Entry<String, Object> sample : samples.entrySet()) {
      if (!sample.getKey().equals(SAME) && key(sample.getValue()).equals(key(samples.get(SAME)))) {
        unkeyed.add(sample.getKey());
      }
    }
    assertEquals("the fields that no key holds", new TreeSet<>(IN_NO_KEY), unkeyed);
  }

  private static String key(Object sample) {
    Request request = (Request) sample;
    return request.compiled() + Keys.of(request.linking());
  }

  /** A value of a type, and by each field's path a value that differs from it there alone. */
  private static Map<String, Object> samples(Type type) throws ReflectiveOperationException {
    if (type instanceof ParameterizedType generic) {
      return containers((Class<?>) generic.getRawType(), generic.getActualTypeArguments());
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isRecord()) {
      return records(plain);
    }
    List<?> two =
        plain.isEnum()
            ? List.of(plain.getEnumConstants())
            : switch (plain.getSimpleName()) {
              case "boolean", "Boolean" -> List.of(false, true);
              case "int", "Integer" -> List.of(1, 2);
              case "long", "Long" -> List.of(1L, 2L);
              case "String" -> List.of("a", "b");
              case "Path" -> List.of(Path.of("a"), Path.of("b"));
              default -> throw new AssertionError("Add two values of " + plain + " to this test");
            };
    return Map.of(SAME, two.get(0), ".", two.get(1));
  }

  private static Map<String, Object> records(Class<?> type) throws ReflectiveOperationException {
    RecordComponent[] fields = type.getRecordComponents();
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            Stream.of(fields).map(RecordComponent::getType).toArray(Class[]::new));
    constructor.setAccessible(true);
    Object[] values = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      values[i] = samples(fields[i].getGenericType()).get(SAME);
    }
    Map<String, Object> all = new HashMap<>(Map.of(SAME, constructor.newInstance(values)));
    for (int i = 0; i < fields.length; i++) {
      for (Map.Entry<String, Object> sample : samples(fields[i].getGenericType()).entrySet()) {
        if (!sample.getKey().equals(SAME)) {
          Object[] changed = values.clone();
          changed[i] = sample.getValue();
          all.put(join(fields[i].getName(), sample.getKey()), constructor.newInstance(changed));
        }
      }
    }
    return all;
  }

  private static Map<String, Object> containers(Class<?> type, Type[] of)
      throws ReflectiveOperationException {
    Map<String, Object> all = new HashMap<>();
    Map<String, Object> items = samples(of[0]);
    if (Map.class.isAssignableFrom(type)) {
      Map<String, Object> values = samples(of[1]);
      values.forEach((path, value) -> all.put(path, new TreeMap<>(Map.of(items.get(SAME), value))));
      items.forEach((path, item) ->
          all.put(
              path.equals(SAME) ? SAME : join("key", path),
              new TreeMap<>(Map.of(item, values.get(SAME)))));
    } else {
      items.forEach((path, item) ->
          all.put(
              path,
              type == Optional.class
                  ? Optional.of(item)
                  : Set.class.isAssignableFrom(type)
                      ? new TreeSet<>(Set.of(item))
                      : List.of(item)));
    }
    return all;
  }

  private static String join(String name, String path) {
    return path.equals(".") ? name : name + "." + path;
  }
}
