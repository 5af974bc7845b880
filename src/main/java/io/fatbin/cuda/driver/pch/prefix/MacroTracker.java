package io.fatbin.cuda.driver.pch.prefix;

import io.fatbin.cuda.driver.flags.Flag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tracks the macros that a source's include prefix sets, and evaluates its #if conditions. */
public final class MacroTracker {
  /** Clang defines these for other systems and languages only. */
  private static final Pattern FOREIGN =
      Pattern.compile(
          "_?_?WIN(32|64)(__)?|_MSC_VER|__(APPLE|MACH|MACOSX|CYGWIN|MINGW32|ANDROID|QNX|FreeBSD|HIPCC|HIP|CUDACC_RTC)__");

  /** An include guard's name. The compiler has no macro of its own that is named like this. */
  private static final Pattern GUARD =
      Pattern.compile(
          "(?i).*(_H|_HH|_HPP|_HXX|_CUH|INCLUDED|_INC|GUARD)[_\\d]*|_*(INC|INCLUDED?)_(?!LEVEL__).*");

  private static final Set<String> ALWAYS = Set.of("__cplusplus", "__linux__");
  private static final Pattern CHANGE = Pattern.compile("#(define|undef) ([\\w$]+)(?:[ (].*)?");
  private static final Pattern IF_DEFINED = Pattern.compile("#(?:el)?if(n?)def ([\\w$]+)");
  private static final Pattern TERM =
      Pattern.compile(" ?(?:([01])|(!)? ?defined(?: ?\\( ?([\\w$]+) ?\\)| ([\\w$]+))) ?");

  private final Map<String, Boolean> defined;
  private final Set<String> assumed = new HashSet<>();
  private final List<String> history = new ArrayList<>();
  private int tests;

  /** The name that the last condition was the first to mention. */
  private String untouched = "";

  /** Starts with what the command line defines and undefines. */
  MacroTracker(Map<String, Boolean> given) {
    defined = new HashMap<>(given);
  }

  /**
   * Reads the macros of a pass.
   *
   * @param frontEnd the arguments of {@code clang -cc1}
   */
  public static Map<String, Boolean> givenBy(List<String> frontEnd) {
    Map<String, Boolean> given = new TreeMap<>();
    for (Flag flag : Flag.parse(frontEnd)) {
      if (flag.kind() == Flag.Kind.MACRO) {
        String name = flag.value().split("[=(]", 2)[0];
        // Clang's own differ between the passes, which share their include prefixes.
        if (!name.startsWith("_")
            || isGuard(name)
            || FOREIGN.matcher(name).matches()
            || ALWAYS.contains(name)) {
          given.put(name, flag.name().equals("-D"));
        }
      }
    }
    if (frontEnd.contains("hip")) {
      given.putAll(Map.of("__HIPCC__", true, "__HIP__", true));
    }
    return given;
  }

  /** What is assumed, once for each time that it was. The caller may take items off the end. */
  List<String> history() {
    return history;
  }

  private boolean assume(String macro) {
    history.add(macro);
    return assumed.add(macro);
  }

  /** A header that is included now. */
  IncludePrefix.Header header(String name) {
    return new IncludePrefix.Header(name, Set.copyOf(assumed), tests);
  }

  /** Follows a {@code #define} or an {@code #undef}; false for any other item. */
  boolean change(String item) {
    Matcher change = CHANGE.matcher(item);
    if (!change.matches()) {
      return false;
    }
    String name = change.group(2);
    boolean defines = change.group(1).equals("define");
    defined.put(name, defines);
    assume(name);
    // Headers may pass a guard; the compile then shows whether one that they passed defines it.
    if (defines && name.equals(untouched) && isGuard(name)) {
      tests--;
    }
    untouched = "";
    return true;
  }

  /** Whether an item of a toolchain's header would have changed how a prefix's conditions went. */
  public static boolean contradicts(String item, Set<String> assumed) {
    if (!item.startsWith("#define")) {
      return assumed.contains(item) && item.startsWith("#undef");
    }
    Matcher change = CHANGE.matcher(item);
    return change.matches() && assumed.contains(change.group(2)) && isGuard(change.group(2));
  }

  private static boolean isGuard(String name) {
    return GUARD.matcher(name).matches();
  }

  /** Whether an {@code #if} or its kin holds; empty unless it only asks what is defined. */
  Optional<Boolean> decide(String item) {
    Matcher simple = IF_DEFINED.matcher(item);
    if (simple.matches()) {
      return isDefined(simple.group(2)).map(is -> is == simple.group(1).isEmpty());
    }
    boolean any = false;
    for (String alternative : item.replaceFirst("^#(el)?if", "").split("\\|\\|", -1)) {
      boolean all = true;
      for (String text : alternative.split("&&", -1)) {
        Optional<Boolean> term = term(text);
        if (term.isEmpty()) {
          return term;
        }
        all &= term.get();
      }
      any |= all;
    }
    return Optional.of(any);
  }

  private Optional<Boolean> term(String text) {
    Matcher term = TERM.matcher(text);
    if (!term.matches()) {
      return Optional.empty();
    }
    return term.group(1) != null
        ? Optional.of(term.group(1).equals("1"))
        : isDefined(term.group(3) != null ? term.group(3) : term.group(4))
            .map(is -> is == (term.group(2) == null));
  }

  private Optional<Boolean> isDefined(String name) {
    Boolean known = defined.get(name);
    if (known == null && FOREIGN.matcher(name).matches()) {
      return Optional.of(false);
    }
    if (known == null && ALWAYS.contains(name)) {
      return Optional.of(true);
    }
    if (known == null && name.matches("_.*|linux|unix") && !isGuard(name)) {
      return Optional.empty();
    }
    if (Boolean.TRUE.equals(known)) {
      assume("#undef " + name);
      return Optional.of(true);
    }
    untouched = assume(name) ? name : "";
    tests++;
    return Optional.of(false);
  }
}
