package io.fatbin.cuda.driver.headers;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows includes through a project's own headers, without the preprocessor. */
public final class ProjectHeaders {
  private final SourceTexts texts;
  private final List<Path> folders;
  private final Map<Path, SourceText> scanned = new HashMap<>();
  private final Map<Path, List<Path>> included = new HashMap<>();

  public ProjectHeaders(SourceTexts texts, List<Path> folders) {
    this.texts = texts;
    this.folders = folders;
  }

  /**
   * A source and all that it may include. They, and the folders that were searched, join {@code
   * seen}.
   */
  public Set<Path> closure(Path source, Set<Path> seen) {
    Set<Path> closure = new LinkedHashSet<>(List.of(source));
    for (Deque<Path> queue = new ArrayDeque<>(closure); !queue.isEmpty(); ) {
      for (Path header : included.computeIfAbsent(queue.remove(), file -> includedBy(file, seen))) {
        if (closure.add(header)) {
          queue.add(header);
        }
      }
    }
    seen.addAll(closure);
    return closure;
  }

  public boolean mentionsManaged(Path file) {
    return scanned.computeIfAbsent(file, texts::of).mentionsManaged();
  }

  private List<Path> includedBy(Path file, Set<Path> seen) {
    List<Path> found = new ArrayList<>();
    List<Path> places = new ArrayList<>(List.of(file.resolveSibling("")));
    places.addAll(folders);
    for (Include include : scanned.computeIfAbsent(file, texts::of).includes()) {
      for (Path folder : places) {
        Path header = folder.resolve(include.name()).normalize();
        seen.add(header.resolveSibling(""));
        if (texts.isFile(header)) {
          found.add(header);
          break;
        }
      }
    }
    return found;
  }
}
