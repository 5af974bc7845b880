package io.fatbin.cuda.driver.pch.prefix;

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
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a source's include prefix: the toolchain's headers that it includes before any code.
 * Including them beforehand cannot change the program, provided that they know nothing of the
 * macros that were set or tested on the way; each does nothing when the source includes it again.
 *
 * <p>The prefix ends at the first code or pragma, at a condition that cannot be decided, and at
 * text that a compiler may read otherwise. It goes on inside a project header.
 *
 * <p>After that end, nothing is known of the macros, and no header may change its place. What is
 * left of the prefix are {@link WholeHeaders}: those that are being read, and the includes that
 * directly follow each.
 */
public final class IncludePrefixScanner {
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

  public IncludePrefixScanner(
      ScannedFiles texts, HeaderSearchPath search, Map<String, Boolean> given) {
    this.texts = texts;
    this.search = search;
    this.given = given;
  }

  public IncludePrefix prefixOf(Path source) {
    Walk walk = new Walk(source);
    walk.through(source, scanned.computeIfAbsent(source, texts::of).items(), 0);
    return new IncludePrefix(List.copyOf(walk.prefix.values()), walk.whole.found(), walk.end);
  }

  /**
   * Reports a header and all that it may include, but for the files that are known.
   *
   * @param ofToolchain is told the name of each of the toolchain's
   * @param ofProject is told the size of each other
   */
  public void weigh(
      Include include,
      Path file,
      List<Path> known,
      Consumer<String> ofToolchain,
      IntConsumer ofProject) {
    if (search.inToolchain(file)) {
      ofToolchain.accept(include.name());
    } else if (!known.contains(file.normalize())) {
      known.add(file.normalize());
      ofProject.accept(texts.of(file).size());
      for (Include inner : texts.of(file).includes()) {
        resolve(inner, file).ifPresent(found -> weigh(inner, found, known, ofToolchain, ofProject));
      }
    }
  }

  /** Whether any of the sources, or a header that one may include, seems to use textures. */
  public boolean mayUseTextures(Set<Path> sources) {
    Set<Path> known = new HashSet<>(sources);
    for (Deque<Path> queue = new ArrayDeque<>(sources); !queue.isEmpty(); ) {
      Path file = queue.remove();
      ScannedFile text = scanned.computeIfAbsent(file, texts::of);
      // The preambles of Thrust show in the output, so they must not vary with other sources.
      if (text.namesTextureFunction()
          || text.includes().stream().map(Include::name).anyMatch(SystemHeaders::isThrust)) {
        return true;
      }
      for (Include include : text.includes()) {
        resolve(include, file)
            .filter(header -> !search.inToolchain(header) && known.add(header.normalize()))
            .ifPresent(queue::add);
      }
    }
    return false;
  }

  /** One source's include prefix, as it grows. Each method returns whether the prefix goes on. */
  private final class Walk {
    private final Map<String, IncludePrefix.Header> prefix = new LinkedHashMap<>();
    private final Set<Path> once = new HashSet<>();
    private final MacroTracker macros = new MacroTracker(given);
    private final WholeHeaders whole;
    private String end = "";

    /** Why the header that was left last cannot be precompiled; null if none was just left. */
    private @Nullable String left;

    Walk(Path source) {
      whole = new WholeHeaders(texts, search, macros.history(), source);
    }

    boolean through(Path file, List<String> items, int depth) {
      Deque<Branch> branches = new ArrayDeque<>();
      for (int i = 0; i < items.size(); i++) {
        String item = items.get(i);
        boolean conditional =
            item.startsWith("#if") || item.startsWith("#el") || item.startsWith("#endif");
        left = null;
        if (item.equals(DirectiveLexer.DOUBT)
            || (conditional
                ? !branch(item, branches)
                : isLive(branches) && !pass(item, file, depth))) {
          finish(file, items, i);
          return false;
        }
      }
      return branches.isEmpty();
    }

    /** Takes the includes that follow an item whole, if that was a header which could be. */
    private void finish(Path file, List<String> items, int stop) {
      int at = stop;
      while ("".equals(left) && ++at < items.size()) {
        String item = items.get(at);
        Include include = included(item).orElse(null);
        Path header = include == null ? null : resolve(include, file).orElse(null);
        if (include != null && header != null) {
          whole.enter(header);
          left = whole.leave(include);
        } else if (!macros.change(item)) {
          left = null;
        }
      }
      if (left != null) {
        end = left;
      } else if (items.get(at).equals(DirectiveLexer.DOUBT)) {
        end = file + ": text whose meaning depends on the compiler's mode";
      } else {
        end = file + ": " + items.get(at);
      }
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
      Optional<Include> include = included(item);
      if (include.isPresent()) {
        return follow(include.get(), file, depth);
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
      boolean own = !search.inToolchain(file);
      if (!own && SystemHeaders.commutes(include.name())) {
        prefix.computeIfAbsent(include.name(), macros::header);
        return true;
      }
      if (own && once.contains(texts.real(file))) {
        return true;
      }
      whole.enter(file);
      boolean goesOn =
          own && through(file, scanned.computeIfAbsent(file, texts::of).items(), depth + 1);
      left = whole.leave(include);
      return goesOn;
    }
  }

  private static Optional<Include> included(String item) {
    return item.startsWith("#include") && !item.startsWith("#include_next")
        ? Include.of(item)
        : Optional.empty();
  }

  private static boolean isLive(Deque<Branch> branches) {
    return branches.isEmpty() || branches.peek() == Branch.TAKEN;
  }

  private Optional<Path> resolve(Include include, Path includer) {
    String key =
        include.quoted() ? includer.resolveSibling("") + "\"" + include.name() : include.name();
    return resolved.computeIfAbsent(
        key, _ -> search.places(include, includer).stream().filter(texts::isFile).findFirst());
  }
}
