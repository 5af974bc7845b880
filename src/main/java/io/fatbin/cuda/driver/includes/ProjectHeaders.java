package io.fatbin.cuda.driver.includes;

import io.fatbin.cuda.support.Lists;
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
  private final ScannedFiles texts;
  private final List<Path> folders;
  private final Map<Path, ScannedFile> scanned = new HashMap<>();
  private final Map<Path, List<Path>> included = new HashMap<>();

  public ProjectHeaders(ScannedFiles texts, List<Path> folders) {
    this.texts = texts;
    this.folders = folders;
  }

  /** A source and all that it may include. */
  public Set<Path> closure(Path source) {
    Set<Path> closure = new LinkedHashSet<>(List.of(source));
    for (Deque<Path> queue = new ArrayDeque<>(closure); !queue.isEmpty(); ) {
      for (Path header : included.computeIfAbsent(queue.remove(), this::includedBy)) {
        if (closure.add(header)) {
          queue.add(header);
        }
      }
    }

    return closure;
  }

  /** Whether a macro names a header of this file, which the closure then lacks. */
  public boolean computesIncludes(Path file) {
    return scanned.computeIfAbsent(file, texts::of).computesIncludes();
  }

  private List<Path> includedBy(Path file) {
    List<Path> found = new ArrayList<>();
    List<Path> places = Lists.concat(List.of(file.resolveSibling("")), folders);
    for (Include include : scanned.computeIfAbsent(file, texts::of).includes()) {
      for (Path folder : places) {
        Path header = folder.resolve(include.name()).normalize();

        if (texts.isFile(header)) {
          found.add(header);
          break;
        }
      }
    }
    return found;
  }
}
