package io.fatbin.cuda.driver.headers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds a source's lead: the toolchain's headers that it includes before anything else has
 * happened. Including them beforehand cannot change the program, because nothing that could see
 * them or affect them comes earlier, and each does nothing when the source includes it again.
 *
 * <p>The lead ends at the first code, macro, pragma or condition. It goes on inside a project
 * header, but never holds one: a precompiled header forgets which device variables its host code
 * uses, and the errors that its {@code __host__ __device__} functions have on one side.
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

  private final SourceTexts texts;
  private final SearchPath search;
  private final String flags;
  private final Map<Path, SourceText> scanned = new HashMap<>();
  private final Map<String, Optional<Path>> resolved = new HashMap<>();

  LeadScanner(SourceTexts texts, SearchPath search, List<String> flags) {
    this.texts = texts;
    this.search = search;
    this.flags = String.join(" ", flags);
  }

  /** The headers' names, in the order of the source. */
  List<String> leadOf(Path source) {
    Walk walk = new Walk();
    walk.through(source, texts.of(source).items());
    return new ArrayList<>(walk.lead);
  }

  /** One source's lead, as it grows. Each method returns whether the lead goes on. */
  private final class Walk {
    private final Set<String> lead = new LinkedHashSet<>();
    private final Set<Path> entered = new HashSet<>();
    private final Set<String> guards = new HashSet<>();

    boolean through(Path file, List<String> items) {
      for (int i = 0; i < items.size(); i++) {
        String item = items.get(i);
        Optional<Include> include =
            item.startsWith("#include") && !item.startsWith("#include_next")
                ? Include.of(item)
                : Optional.empty();
        if (WINDOWS_ONLY.contains(item)
            && i + 2 < items.size()
            && items.get(i + 1).startsWith("#pragma warning")
            && items.get(i + 2).equals("#endif")) {
          i += 2;
        } else if (include.isPresent() ? !follow(include.get(), file) : !isInert(item)) {
          return false;
        }
      }
      return true;
    }

    private boolean isInert(String item) {
      return item.equals("#pragma once")
          || (lead.contains("cooperative_groups.h") && GROUPS_ALIAS.matcher(item).matches());
    }

    private boolean follow(Include include, Path includer) {
      Path file = resolve(include, includer).orElse(null);
      if (file == null || !search.inToolchain(file)) {
        return file != null && enter(file);
      }
      if (HeaderKinds.commutes(include.name())) {
        lead.add(include.name());
        return true;
      }
      return false;
    }

    private boolean enter(Path header) {
      // One that was gone through has nothing more to give, and one that is still open ends a
      // cycle.
      if (!entered.add(header.normalize())) {
        return false;
      }
      SourceText text = scanned.computeIfAbsent(header, texts::of);
      String guard = text.guard().orElse(null);
      if (guard == null) {
        return through(header, text.items());
      }
      return GUARD_NAME.matcher(guard).matches()
          && !flags.contains(guard)
          && guards.add(guard)
          && through(header, text.items().subList(2, text.items().size() - 1));
    }
  }

  private Optional<Path> resolve(Include include, Path includer) {
    String key =
        include.quoted() ? includer.resolveSibling("") + "\"" + include.name() : include.name();
    return resolved.computeIfAbsent(
        key, unused -> search.places(include, includer).stream().filter(texts::isFile).findFirst());
  }
}
