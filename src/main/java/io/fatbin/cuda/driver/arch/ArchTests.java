package io.fatbin.cuda.driver.arch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.driver.includes.DirectiveLexer;
import io.fatbin.cuda.model.gpu.GpuArch;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds where a text could tell GPU archs apart in a compiler's front end. The result is a set of
 * boundaries: values of {@code __CUDA_ARCH__} at which the text may mean something else than below.
 */
public final class ArchTests {
  /** From this arch on, the names in {@link #usesArchSpecificCode} are all that differs. */
  public static final int OLDEST = 75;

  /** A pattern for the names of the headers of the 16-bit floating-point types. */
  public static final String HEADERS_OF_HALVES = "cuda_(fp|bf)16\\.h(pp)?";

  private static final int PAST_ALL = 10_000;
  private static final Pattern TEST =
      Pattern.compile(
          "(?:\\bdefined ?\\(? ?|^#(?:el)?ifn?def )__CUDA_ARCH__\\b|(?:^#(?:el)?if |&& ?|\\|\\| ?|!"
              + " ?)__CUDA_ARCH__ ?(?=$|&&|\\|\\||\\))|(?:^#(?:el)?if |[(&|,] ?)__CUDA_ARCH__"
              + " ?(?<relation>[<>]=?|[=!]=) ?(?<value>[1-9]\\d{2,3})[uUlL]* ?(?=$|[)&|,;?])"
              + "|NV_(?<target>PROVIDES|IS_EXACTLY)_SM_(?<arch>\\d{2,3})\\b");
  private static final Pattern CONDITIONAL = Pattern.compile("#(el)?if\\b");
  private static final Pattern CALL = Pattern.compile("(?<![#\\w])(?!defined\\b)\\w+ ?\\(");
  private static final List<String> MARKS =
      List.of(
          "__CUDA_ARCH__",
          "__CUDA_MINIMUM_ARCH__",
          "NV_PROVIDES",
          "NV_IS_EXACTLY",
          "NV_TARGET_",
          "CUDA_FORCE_CDP1");

  /** The first is how prelude.h marks a third launch bound in IR; the rest is the toolkit's. */
  private static final List<String> ARCH_SPECIFIC =
      List.of(
          "noprofile",
          "__viadd",
          "__vibm",
          "__vim",
          "__internal_",
          "__reduce_",
          "__cluster",
          "__isC",
          "__threadfence_cluster",
          "__nv_associate",
          "__nv_memcpy_async",
          "__NV_ATOMIC_",
          "__PTR",
          "_CG_CLUSTER");

  private static final Pattern VECTOR_ATOMIC =
      Pattern.compile("atomicAdd(?<![A-Za-z_]atomicAdd)\\w*(6| ?\\( ?)float[24]");

  /** A launch bound that passes by prelude.h's macro. */
  private static final Pattern OWN_BOUNDS =
      Pattern.compile("\\blaunch_bounds\\b|undef\\s+__launch_bounds__");

  private ArchTests() {}

  static BitSet everyBoundary() {
    BitSet all = new BitSet();
    all.set(0, PAST_ALL);
    return all;
  }

  /** Whether none of the boundaries lies between two archs. */
  public static boolean alike(BitSet boundaries, GpuArch one, GpuArch other) {
    int next = boundaries.nextSetBit(10 * Math.min(one.number(), other.number()) + 1);
    return next < 0 || next > 10 * Math.max(one.number(), other.number());
  }

  /** The boundaries of a file's comparisons. Any other use of the arch makes each value one. */
  public static BitSet boundaries(String text) {
    return boundaries(text, false);
  }

  /**
   * The same for a project's text. Its comparisons count as any other use wherever they could
   * become a macro's argument: that macro may make a string of the value, or compute with it.
   */
  static BitSet boundariesInProject(String text) {
    return boundaries(text, true);
  }

  private static boolean mayPassToMacro(String directive) {
    return !CONDITIONAL.matcher(directive).lookingAt() || CALL.matcher(directive).find();
  }

  private static BitSet boundaries(String text, boolean ofProject) {
    BitSet boundaries = new BitSet();

    if (!hasMark(text.replace("\\\n", "").replace("\\\r\n", "")) && !text.contains("__nvvm")) {
      return boundaries;
    }
    List<String> items = DirectiveLexer.wholeItems(text.getBytes(ISO_8859_1));
    boolean inCalls = ofProject && MacroArguments.mayHold(items, "__CUDA_ARCH__");
    for (String item : items) {
      boolean asksForBuiltin = item.contains("has_builtin") && item.contains("__nvvm");
      if (asksForBuiltin || item.equals(DirectiveLexer.DOUBT)) {
        return everyBoundary();
      }
      if (hasMark(item)) {
        Matcher test = TEST.matcher(item);
        while (test.find()) {
          if (test.group("relation") != null
              && (item.startsWith("#") ? ofProject && mayPassToMacro(item) : inCalls)) {
            return everyBoundary();
          }
          add(test, boundaries);
        }
        if (hasMark(test.replaceAll(" "))) {
          return everyBoundary();
        }
      }
    }
    return boundaries;
  }

  /** Whether a source, or its IR, names something that the toolkit defines differently by arch. */
  public static boolean usesArchSpecificCode(String text) {
    return usesHalves(text)
        || ARCH_SPECIFIC.stream().anyMatch(text::contains)
        || (text.contains("launch_bounds") && OWN_BOUNDS.matcher(text).find())
        || (text.contains("atomicAdd") && VECTOR_ATOMIC.matcher(text).find());
  }

  /** Whether a text names a 16-bit floating-point type. */
  public static boolean usesHalves(String text) {
    return text.contains("__half") || text.contains("bfloat16");
  }

  private static boolean hasMark(String text) {
    for (String mark : MARKS) {
      if (text.contains(mark)) {
        return true;
      }
    }
    return false;
  }

  private static void add(Matcher test, BitSet boundaries) {
    String relation = test.group("relation");
    if (relation != null) {
      int value = Integer.parseInt(test.group("value"));
      boundaries.set(
          value + (relation.matches(">|<=") ? 1 : 0), value + (relation.matches("<|>=") ? 1 : 2));
    } else if (test.group("arch") != null) {
      int value = Integer.parseInt(test.group("arch")) * 10;
      boundaries.set(value, value + (test.group("target").equals("PROVIDES") ? 1 : 2));
    }
  }
}
