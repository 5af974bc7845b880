package io.fatbin.cuda.driver.pch;

import io.fatbin.cuda.driver.includes.DirectiveLexer;
import io.fatbin.cuda.driver.includes.HeaderSearchPath;
import io.fatbin.cuda.driver.includes.Include;
import io.fatbin.cuda.driver.includes.ScannedFile;
import io.fatbin.cuda.driver.includes.ScannedFiles;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds a source's include prefix: the toolchain's headers that it includes before any code.
 * Including them beforehand cannot change the program, provided that they know nothing of the
 * macros that were set or tested on the way; each does nothing when the source includes it again.
 *
 * <p>The prefix ends at the first code or pragma, at a condition that cannot be decided, and at
 * text that a compiler may read otherwise. It goes on inside a project header, but never holds one:
 * a precompiled header forgets which device variables its host code uses, and the errors that its
 * {@code __host__ __device__} functions have on one side.
 */
final class IncludePrefixScanner {
  /** NVIDIA's idiom; it means nothing to the toolchain's headers. */
  private static final Pattern GROUPS_ALIAS =
      Pattern.compile("namespace cg ?= ?cooperative_groups ?;");

  private static final Pattern CONDITIONAL =
      Pattern.compile("#((el)?if(n?def)?|else|endif)([ (!].*)?", Pattern.DOTALL);

  private static final int DEEPEST = 40;

  /** Where a walk stands in one conditional. */
  private enum Branch {
    TAKEN,
    SOUGHT,
    PASSED
  }

  private final ScannedFiles texts;
  private final HeaderSearchPath search;
  private final Map<String, Boolean> given;
  private final Map<Path, ScannedFile> scanned = new HashMap<>();
  private final Map<String, Optional<Path>> resolved = new HashMap<>();

  IncludePrefixScanner(ScannedFiles texts, HeaderSearchPath search, Map<String, Boolean> given) {
    this.texts = texts;
    this.search = search;
    this.given = given;
  }

  IncludePrefix prefixOf(Path source) {
    Walk walk = new Walk();
    walk.through(source, texts.of(source).items(), 0);
    return new IncludePrefix(List.copyOf(walk.prefix.values()), walk.end);
  }

  /** One source's include prefix, as it grows. Each method returns whether the prefix goes on. */
  private final class Walk {
    private final Map<String, IncludePrefix.Header> prefix = new LinkedHashMap<>();
    private final Set<Path> once = new HashSet<>();
    private final MacroTracker macros = new MacroTracker(given);
    private String end = "";

    boolean through(Path file, List<String> items, int depth) {
      Deque<Branch> branches = new ArrayDeque<>();
      for (String item : items) {
        boolean conditional =
            item.startsWith("#if") || item.startsWith("#el") || item.startsWith("#endif");
        if (item.equals(DirectiveLexer.DOUBT)
            || (conditional
                ? !branch(item, branches)
                : isLive(branches) && !pass(item, file, depth))) {
          if (end.isEmpty()) {
            end =
                file
                    + ": "
                    + (item.equals(DirectiveLexer.DOUBT)
                        ? "text whose meaning depends on the compiler's mode"
                        : item);
          }
          return false;
        }
      }
      return branches.isEmpty();
    }

    private boolean branch(String item, Deque<Branch> branches) {
      boolean opens = item.startsWith("#if");
      if (!CONDITIONAL.matcher(item).matches() || (!opens && branches.isEmpty())) {
        return false;
      }
      boolean sought = opens ? isLive(branches) : branches.pop() == Branch.SOUGHT;
      if (item.startsWith("#endif")) {
        return true;
      }
      Optional<Boolean> holds =
          !sought || item.startsWith("#else") ? Optional.of(true) : macros.decide(item);
      branches.push(!sought ? Branch.PASSED : holds.orElse(false) ? Branch.TAKEN : Branch.SOUGHT);
      return holds.isPresent();
    }

    private boolean pass(String item, Path file, int depth) {
      if (item.startsWith("#include") && !item.startsWith("#include_next")) {
        return Include.of(item).filter(include -> follow(include, file, depth)).isPresent();
      }
      if (item.equals("#pragma once")) {
        once.add(texts.real(file));
        return true;
      }
      return macros.change(item)
          || (prefix.containsKey("cooperative_groups.h") && GROUPS_ALIAS.matcher(item).matches());
    }

    private boolean follow(Include include, Path includer, int depth) {
      Path file = resolve(include, includer).orElse(null);
      if (file == null || depth == DEEPEST) {
        return false;
      }
      if (!search.inToolchain(file)) {
        return once.contains(texts.real(file))
            || through(file, scanned.computeIfAbsent(file, texts::of).items(), depth + 1);
      }
      if (SystemHeaders.commutes(include.name())) {
        prefix.computeIfAbsent(include.name(), macros::header);
        return true;
      }
      return false;
    }
  }

  private static boolean isLive(Deque<Branch> branches) {
    return branches.isEmpty() || branches.peek() == Branch.TAKEN;
  }

  private Optional<Path> resolve(Include include, Path includer) {
    String key =
        include.quoted() ? includer.resolveSibling("") + "\"" + include.name() : include.name();
    return resolved.computeIfAbsent(
        key, unused -> search.places(include, includer).stream().filter(texts::isFile).findFirst());
  }
}
