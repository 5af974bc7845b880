package io.fatbin.cuda.driver.flags;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * One flag of a GCC or clang command line, together with its value.
 *
 * @param value the next word, or the rest of a word such as {@code -DNAME}; else empty
 * @param words as they were written
 */
public record Flag(Kind kind, String name, String value, List<String> words) {
  /** What a flag's value is. */
  public enum Kind {
    MACRO,
    HEADER_FOLDER,
    FORCED_HEADER,
    LIBRARY_FOLDER,
    /** A flag for another program. */
    FORWARDED,
    OTHER_WITH_VALUE,
    OTHER
  }

  public static List<Flag> parse(List<String> words) {
    List<Flag> flags = new ArrayList<>();
    for (int i = 0; i < words.size(); i += flags.getLast().words.size()) {
      flags.add(at(words, i));
    }
    return flags;
  }

  /** The flag that starts at an index. */
  static Flag at(List<String> words, int index) {
    String word = words.get(index);
    if (word.length() > 2 && word.charAt(0) == '-' && "DUIL".indexOf(word.charAt(1)) >= 0) {
      String name = word.substring(0, 2);
      return new Flag(kindOf(name), name, word.substring(2), List.of(word));
    }
    Kind kind = index + 1 < words.size() ? kindOf(word) : Kind.OTHER;
    return kind == Kind.OTHER
        ? new Flag(kind, word, "", List.of(word))
        : new Flag(kind, word, words.get(index + 1), List.of(word, words.get(index + 1)));
  }

  /** The words of the flags that pass a test. */
  public static List<String> filter(List<String> words, Predicate<Flag> kept) {
    List<String> left = new ArrayList<>();
    for (Flag flag : parse(words)) {
      left.addAll(kept.test(flag) ? flag.words : List.of());
    }
    return left;
  }

  /** The values of the flags of one kind. */
  public static List<String> values(List<String> words, Kind kind) {
    List<String> values = new ArrayList<>();
    for (Flag flag : parse(words)) {
      if (flag.kind == kind) {
        values.add(flag.value);
      }
    }
    return values;
  }

  /** Whether it has had its effect once the source is preprocessed. */
  public boolean isForPreprocessor() {
    return kind == Kind.MACRO || kind == Kind.HEADER_FOLDER || kind == Kind.FORCED_HEADER;
  }

  /** Its words, with {@code -D NAME} and its kin as one. */
  List<String> joined() {
    return name.matches("-[DUI]") ? List.of(name + value) : words;
  }

  /** The table of the flags that take a value. */
  private static Kind kindOf(String name) {
    return switch (name) {
      case "-D", "-U" -> Kind.MACRO;
      case "-I",
          "-iquote",
          "-idirafter",
          "-isystem",
          "-c-isystem",
          "-cxx-isystem",
          "-objc-isystem",
          "-objcxx-isystem",
          "-stdlib++-isystem",
          "-internal-isystem",
          "-internal-externc-isystem" ->
          Kind.HEADER_FOLDER;
      case "-include", "-imacros" -> Kind.FORCED_HEADER;
      case "-L" -> Kind.LIBRARY_FOLDER;
      case "-mllvm" -> Kind.FORWARDED;
      case "-x", "--param", "-mlink-builtin-bitcode" -> Kind.OTHER_WITH_VALUE;
      default -> name.startsWith("-X") && name.matches("-X\\w+") ? Kind.FORWARDED : Kind.OTHER;
    };
  }
}
