package io.fatbin.cuda.driver.link.inputs;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The rpath of a link: the folders in which the binary will look for its shared libraries. */
final class RunPathEntries {
  private final LinkPlan plan;
  private final Set<String> entries = new LinkedHashSet<>();

  RunPathEntries(LinkPlan plan) {
    this.plan = plan;
  }

  /** Adds a folder that moves with the binary, as a path from {@code $ORIGIN}. */
  void addRelative(Path folder) {

    Path origin = plan.directory().resolve(plan.output()).normalize().resolveSibling("");
    String way = origin.relativize(plan.directory().resolve(folder).normalize()).toString();
    entries.add(way.isEmpty() ? "$ORIGIN" : "$ORIGIN/" + way);
  }

  void add(Path folder) {
    if (folder.isAbsolute()) {
      entries.add(folder.toString());
    } else {
      addRelative(folder);
    }
  }

  List<String> entries() {
    return List.copyOf(entries);
  }
}
