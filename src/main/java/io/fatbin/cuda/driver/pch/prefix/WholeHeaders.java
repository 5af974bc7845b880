package io.fatbin.cuda.driver.pch.prefix;

import io.fatbin.cuda.driver.includes.DirectiveLexer;
import io.fatbin.cuda.driver.includes.HeaderSearchPath;
import io.fatbin.cuda.driver.includes.Include;
import io.fatbin.cuda.driver.includes.ScannedFiles;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Collects the headers of one include prefix that can be precompiled whole, with their code, in the
 * order in which the compiler finishes them. The source will include each again, so each must have
 * an include guard.
 */
final class WholeHeaders {
  private static final Pattern GUARD_TEST =
      Pattern.compile("#if(?:ndef | ?! ?defined ?\\(? ?)([\\w$]+) ?\\)?");

  /** The includer of a preamble's text, beside which no header lies. */
  private static final Path NOWHERE = Path.of("/dev/null/preamble");

  /** The state of the collection when a file was entered. */
  private record Entered(Path file, int headers, int macros) {}

  private final ScannedFiles texts;
  private final HeaderSearchPath search;
  private final List<String> macros;
  private final List<IncludePrefix.Whole> found = new ArrayList<>();
  private final Deque<Entered> open = new ArrayDeque<>();

  /**
   * Starts in a source.
   *
   * @param macros the growing list of those that were set or tested. This takes a header's own off
   *     it again, since they are precompiled with the header
   */
  WholeHeaders(ScannedFiles texts, HeaderSearchPath search, List<String> macros, Path source) {
    this.texts = texts;
    this.search = search;
    this.macros = macros;
    enter(source);
  }

  List<IncludePrefix.Whole> found() {
    return List.copyOf(found);
  }

  void enter(Path file) {
    open.push(new Entered(file, found.size(), macros.size()));
  }

  /** Leaves the file that was entered last. Returns why it cannot be precompiled, or nothing. */
  String leave(Include include) {
    Entered header = open.pop();
    Path file = header.file();
    Optional<String> guard =
        search.inToolchain(file) && SystemHeaders.commutes(include.name())
            ? Optional.of("")
            : guard(texts.of(file).items());
    if (guard.isEmpty()) {
      return file + ", which has no include guard";
    }
    Optional<Include> spelling = spelling(include, file);
    if (spelling.isEmpty()) {
      return file + ", which can only be found from its includer";
    }
    macros.subList(header.macros(), macros.size()).clear();
    if (found.stream().noneMatch(each -> each.file().equals(file))) {
      Set<String> assumed = new HashSet<>(macros);
      assumed.addAll(guard.get().isEmpty() ? Set.of() : Set.of("#undef " + guard.get()));
      List<Path> includers = open.stream().map(Entered::file).toList();
      found.add(
          new IncludePrefix.Whole(spelling.get(), file, header.headers(), assumed, includers));
    }
    return "";
  }

  /** An include by which a preamble's text finds the file under the same path. */
  private Optional<Include> spelling(Include include, Path file) {
    if (finds(include, file)) {
      return Optional.of(include);
    }
    // Where #include_next goes on depends on how its file was found.
    if (texts.of(file).items().stream().anyMatch(item -> item.contains("include_next"))) {
      return Optional.empty();
    }
    return search.namesOf(file).stream()
        .map(name -> new Include(name.toString(), true))
        .filter(other -> !other.name().matches("(?s).*[\"\\\\\n\r].*") && finds(other, file))
        .findFirst();
  }

  private boolean finds(Include include, Path file) {
    return search.places(include, NOWHERE).stream()
        .filter(texts::isFile)
        .findFirst()
        .equals(Optional.of(file));
  }

  /** The macro of a guard around all of a file, or an empty text for {@code #pragma once}. */
  private static Optional<String> guard(List<String> items) {
    if (items.contains(DirectiveLexer.DOUBT)) {
      return Optional.empty();
    }
    Matcher test = GUARD_TEST.matcher(items.isEmpty() ? "" : items.getFirst());
    String name = test.matches() ? test.group(1) : "";
    boolean encloses = !name.isEmpty();
    boolean defined = false;
    int depth = 0;
    for (int i = 0; i < items.size(); i++) {
      String item = items.get(i);
      if (depth == 0 && item.equals("#pragma once")) {
        return Optional.of("");
      }
      encloses &= (depth > 0 || i == 0) && !(depth == 1 && item.startsWith("#el"));
      defined |= depth == 1 && (item + " ").startsWith("#define " + name + " ");
      depth += item.startsWith("#if") ? 1 : item.startsWith("#endif") ? -1 : 0;
    }
    return encloses && defined ? Optional.of(name) : Optional.empty();
  }
}
