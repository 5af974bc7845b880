package io.fatbin.cuda.driver.device;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites the IR's copy of a vector type such as {@code float4} into word loads followed by word
 * stores. Of those the back end makes one access, where it would copy the struct in halves.
 */
final class WideCopies {
  private static final int WIDE = 16;
  private static final Pattern COPY =
      Pattern.compile(
          "  call void @llvm.memcpy.p0.p0.i64\\(ptr align (\\d+) (.+?), ptr align (\\d+) (.+),"
              + " i64 (16|32|48|64), i1 false\\)(, !dbg !\\d+)?.*");
  private static final Pattern TO_VECTOR =
      Pattern.compile(
          "  (%\\d+) = getelementptr [a-z"
              + " ]*%struct\\.(?:(?:u?int|float)4|(?:double|u?longlong|u?long)2), ptr [^,]+, i\\d+"
              + " [^,]+(?:, !dbg.*)?");

  /** The pointers of this function that are known to lead to a vector type. */
  private final Set<String> vectors = new HashSet<>();

  private int words;

  /** Takes each line of the IR in turn. */
  String rewrite(String line) {
    if (line.startsWith("define ")) {
      vectors.clear();
    } else if (line.contains(" = getelementptr ") && line.contains("%struct.")) {
      Matcher pointer = TO_VECTOR.matcher(line);
      vectors.addAll(pointer.matches() ? List.of(pointer.group(1)) : List.of());
    } else if (line.startsWith("  call void @llvm.memcpy")) {
      Matcher copy = COPY.matcher(line);
      return copy.matches() ? asWords(copy) : line;
    }
    return line;
  }

  private String asWords(Matcher copy) {
    int to = alignment(copy.group(2), copy.group(1));
    int from = alignment(copy.group(4), copy.group(3));
    if (Math.max(to, from) < WIDE || Math.min(to, from) < 2) {
      return copy.group();
    }
    String place = Objects.toString(copy.group(6), "") + "\n";
    StringBuilder loads = new StringBuilder();
    StringBuilder stores = new StringBuilder();
    for (int offset = 0; offset < Integer.parseInt(copy.group(5)); offset += Integer.BYTES) {
      String word = "%copy." + words++;
      loads.append(address(word + ".from", copy.group(4), offset));
      loads.append("  " + word + " = load i32, ptr " + word + ".from");
      loads.append(", align " + Integer.lowestOneBit(from | offset)).append(place);
      stores.append(address(word + ".to", copy.group(2), offset));
      stores.append("  store i32 " + word + ", ptr " + word + ".to");
      stores.append(", align " + Integer.lowestOneBit(to | offset)).append(place);
    }
    return loads.append(stores).toString().stripTrailing();
  }

  /** After a cast, clang keeps the alignment of the array's elements. Nvcc takes the new type's. */
  private int alignment(String pointer, String given) {
    return Math.max(Integer.parseInt(given), vectors.contains(pointer) ? WIDE : 1);
  }

  private static String address(String name, String base, int offset) {
    return "  " + name + " = getelementptr inbounds i8, ptr " + base + ", i64 " + offset + "\n";
  }
}
