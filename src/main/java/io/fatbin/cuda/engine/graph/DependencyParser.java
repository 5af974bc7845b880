package io.fatbin.cuda.engine.graph;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Parses a command's output for its dependencies, like a depfile. Called from many threads. */
@FunctionalInterface
public interface DependencyParser {
  /**
   * Reads a command's report.
   *
   * @param report the command's standard output
   * @param covered files that a helper has accounted for, which may be left out
   */
  Dependencies read(String report, Set<Path> covered) throws IOException;

  /**
   * What a command depended on.
   *
   * @param groups equal groups are stored once, so what many commands share should stand apart
   * @param repeatable false if the result depends on more than files, such as the time of day
   * @param error why the command has failed though its program succeeded; mostly empty
   */
  record Dependencies(List<Group> groups, boolean repeatable, String error) {
    public Dependencies(List<Group> groups, boolean repeatable) {
      this(groups, repeatable, "");
    }

    /** The files whose content matters. */
    public List<Path> read() {
      return groups.stream().flatMap(group -> group.read().stream()).toList();
    }
  }

  /**
   * Some of a command's inputs.
   *
   * @param read files whose content matters
   * @param probedPaths paths where it matters only whether a file is there. They must follow from
   *     the command and the files read, because they are not asked for again while those stay the
   *     same
   */
  record Group(Collection<Path> read, Supplier<Collection<Path>> probedPaths) {}
}
