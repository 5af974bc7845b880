package io.fatbin.cuda.driver.headers;

import io.fatbin.cuda.toolchain.Folders;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds a source's lead: the headers that it includes before anything else has happened. Including
 * them beforehand cannot change the program, because nothing that could see them or affect them
 * comes earlier, and each does nothing when the source includes it again.
 *
 * <p>The lead ends at the first code, macro, pragma or condition. It goes into a project header
 * that begins with includes, so that sources share what lies behind different wrappers.
 */
final class LeadScanner {
  /** A macro with another name may be a setting that the enclosed headers read. */
  private static final Pattern GUARD_NAME =
      Pattern.compile("(?i).*(_H|_HH|_HPP|_HXX|_CUH|INCLUDED|_INC|GUARD)[_\\d]*");

  /** NVIDIA's idiom; it means nothing to the toolchain's headers. */
  private static final Pattern GROUPS_ALIAS =
      Pattern.compile("namespace cg ?= ?cooperative_groups ?;");

  private static final Set<String> WINDOWS_ONLY =
      Set.of("#ifdef WIN32", "#ifdef _WIN32", "#ifdef _MSC_VER");

  private static final int BYTES_PER_MILLI = 2000;

  /**
   * All that a project header may include.
   *
   * @param opaque whether there may be more, named by a macro
   */
  private record Closure(
      Map<Path, Integer> sizes, Set<String> macros, Set<String> ofToolchain, boolean opaque) {
    Set<Path> files() {
      return sizes.keySet();
    }
  }

  private final SourceTexts texts;
  private final SearchPath search;
  private final String flags;
  private final boolean forced;
  private final boolean cuda;
  private final Map<Path, Closure> closures = new HashMap<>();
  private final Map<Path, Path> reals = new HashMap<>();
  private final Map<Path, SourceText> scanned = new HashMap<>();
  private final Map<String, Optional<Path>> resolved = new HashMap<>();

  LeadScanner(SourceTexts texts, SearchPath search, List<String> flags, boolean cuda) {
    this.texts = texts;
    this.search = search;
    this.flags = String.join(" ", flags);
    this.forced =
        flags.stream().anyMatch(flag -> flag.matches("@.*|(-Wp,)?--?(include|imacros).*"));
    this.cuda = cuda;
  }

  List<Header> leadOf(Path source) {
    Walk walk = new Walk();
    // A forced header comes before the source's first line, and could be anything.
    if (!forced) {
      walk.enter(source, text(source).items());
    }
    return walk.lead;
  }

  /** One source's lead, as it grows. */
  private final class Walk {
    private final List<Header> lead = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private final Set<Path> taken = new HashSet<>();
    private final Set<String> macros = new HashSet<>();
    private final Set<Path> open = new HashSet<>();
    private final Set<String> openGuards = new HashSet<>();
    private final Set<Path> counted = new HashSet<>();
    private final Set<String> countedNames = new HashSet<>();
    private boolean aliased;

    /** Returns whether the lead goes on after the items. */
    boolean enter(Path file, List<String> items) {
      open.add(real(file));
      for (int i = 0; i < items.size(); i++) {
        String item = items.get(i);
        Optional<Include> include =
            item.startsWith("#include") && !item.startsWith("#include_next")
                ? Include.of(item)
                : Optional.empty();
        if (include.isPresent()) {
          if (!add(include.get(), file)) {
            return false;
          }
        } else if (GROUPS_ALIAS.matcher(item).matches() && names.contains("cooperative_groups.h")) {
          aliased = true;
        } else if (WINDOWS_ONLY.contains(item)
            && i + 2 < items.size()
            && items.get(i + 1).startsWith("#pragma warning")
            && items.get(i + 2).equals("#endif")) {
          i += 2;
        } else if (!item.equals("#pragma once")) {
          return false;
        }
      }
      return true;
    }

    private boolean add(Include include, Path includer) {
      Path file = resolve(include, includer).orElse(null);
      if (file == null) {
        return false;
      }
      String name = include.name();
      if (search.inToolchain(file) && HeaderKinds.commutes(name)) {
        if (names.add(name) && !(cuda && HeaderKinds.inEveryCudaSource(name))) {
          lead.add(new Header(name, true, HeaderKinds.cost(name)));
        }
        return true;
      }
      return taken.contains(real(file)) || (!search.inToolchain(file) && addProjectHeader(file));
    }

    /** Takes the includes with which the header begins, and then, if that is safe, the header. */
    private boolean addProjectHeader(Path file) {
      SourceText text = text(file);
      if (open.contains(real(file))) {
        return false;
      }
      if (!text.includedOnce()) {
        // The source will read it again, so it is never taken; the lead may pass through it.
        boolean onlyIncludes = enter(file, text.items());
        open.remove(real(file));
        return onlyIncludes;
      }
      String guard = text.guard().orElse("");
      if (guard.isEmpty()) {
        enter(file, text.items());
      } else if (GUARD_NAME.matcher(guard).matches()
          && !flags.contains(guard)
          && !macros.contains(guard)
          && openGuards.add(guard)) {
        enter(file, text.items().subList(2, text.items().size()));
        openGuards.remove(guard);
      }
      open.remove(real(file));
      return take(file);
    }

    /** What a project header adds to the lead so far. */
    private int cost(Closure closure) {
      int cost = 0;
      for (Map.Entry<Path, Integer> file : closure.sizes().entrySet()) {
        cost += counted.contains(file.getKey()) ? 0 : file.getValue() / BYTES_PER_MILLI;
      }
      for (String name : closure.ofToolchain()) {
        cost +=
            names.contains(name) || countedNames.contains(name) ? 0 : HeaderKinds.cost(name) / 3;
      }
      return cost;
    }

    private boolean take(Path file) {
      Closure closure = closure(file);
      // In the source it would see the headers around it as begun, and would not get their content.
      boolean looksOutward =
          !Collections.disjoint(closure.files(), open)
              || closure.files().stream()
                  .anyMatch(each -> openGuards.stream().anyMatch(text(each)::mentionsMacro));
      // The source's own <assert.h> would come after it, no longer before.
      boolean changesAssert =
          closure.macros().contains("NDEBUG") || closure.macros().contains("assert");
      String path = texts.directory().resolve(file).toString();
      if (aliased
          || closure.opaque()
          || looksOutward
          || changesAssert
          || path.contains("\"")
          || path.contains("\\")) {
        return false;
      }
      lead.add(new Header(path, false, cost(closure)));
      counted.addAll(closure.files());
      countedNames.addAll(closure.ofToolchain());
      taken.add(real(file));
      macros.addAll(closure.macros());
      return true;
    }
  }

  private Closure closure(Path header) {
    Closure known = closures.get(header);
    if (known != null) {
      return known;
    }
    Map<Path, Integer> sizes = new HashMap<>(Map.of(real(header), text(header).size()));
    Set<String> macros = new HashSet<>();
    Set<String> ofToolchain = new HashSet<>();

    boolean opaque = false;
    for (Deque<Path> queue = new ArrayDeque<>(List.of(header)); !queue.isEmpty(); ) {
      Path file = queue.remove();
      SourceText text = text(file);
      macros.addAll(text.macrosSet());

      opaque |= text.computesIncludes() || text.dependsOnPlace();
      for (Include include : text.includes()) {
        Optional<Path> found = resolve(include, file);
        if (found.isPresent() && search.inToolchain(found.get())) {
          ofToolchain.add(include.name());
        } else if (found.isPresent()
            && sizes.put(real(found.get()), text(found.get()).size()) == null) {
          queue.add(found.get());
        }
      }
    }
    Closure closure = new Closure(sizes, macros, ofToolchain, opaque);
    closures.put(header, closure);
    return closure;
  }

  private Optional<Path> resolve(Include include, Path includer) {
    String key =
        include.quoted() ? includer.resolveSibling("") + "\"" + include.name() : include.name();
    return resolved.computeIfAbsent(
        key, unused -> search.places(include, includer).stream().filter(texts::isFile).findFirst());
  }

  private SourceText text(Path file) {
    return scanned.computeIfAbsent(file, texts::of);
  }

  private Path real(Path file) {
    return reals.computeIfAbsent(file, key -> Folders.real(texts.directory().resolve(file)));
  }
}
