package io.fatbin.cuda.artifact.jni;

import java.util.HexFormat;
import java.util.Map;

/** Mangles the names of Java classes and members into the C names that JNI uses. */
final class JniNames {
  private JniNames() {}

  /** The function that javac declares: with the parameters' types if the name is overloaded. */
  static String function(JavaClass owner, JavaClass.Method method) {
    boolean overloaded =
        owner.natives().stream().filter(other -> other.name().equals(method.name())).count() > 1;
    return overloaded ? longFunction(owner, method) : shortFunction(owner, method);
  }

  /** The JVM accepts this name for any method. */
  static String longFunction(JavaClass owner, JavaClass.Method method) {
    return shortFunction(owner, method)
        + "__"
        + mangle(method.descriptor().substring(1, method.descriptor().indexOf(')')));
  }

  /** A class's name in macros and comments. */
  static String ofClass(JavaClass owner) {
    return escape(owner.sourceName(), Map.of('.', "_", '_', "_", '$', "__"));
  }

  /** A field's or a method's name in macros and comments. */
  static String ofMember(String name) {
    return escape(name, Map.of('_', "_"));
  }

  private static String shortFunction(JavaClass owner, JavaClass.Method method) {
    return "Java_" + mangle(owner.name()) + "_" + mangle(method.name());
  }

  private static String mangle(String text) {
    return escape(text, Map.of('/', "_", '_', "_1", ';', "_2", '[', "_3"));
  }

  private static String escape(String text, Map<Character, String> special) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      escaped.append(
          c < 128 && Character.isLetterOrDigit(c)
              ? String.valueOf(c)
              : special.getOrDefault(c, "_0" + HexFormat.of().toHexDigits(c)));
    }
    return escaped.toString();
  }
}
