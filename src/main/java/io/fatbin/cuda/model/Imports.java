package io.fatbin.cuda.model;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a module's sources get from outside the pom's own settings.
 *
 * @param generated folders of headers that the plugin has made
 * @param dependencies each before those that it brings along
 */
public record Imports(List<Path> generated, List<Dependency> dependencies) {
  public static final Imports NONE = new Imports(List.of(), List.of());

  public List<Path> includeDirectories() {
    List<Path> folders = new ArrayList<>(generated);
    for (Dependency dependency : dependencies) {
      folders.add(dependency.folder().resolve("include"));
    }
    return folders;
  }

  /** The dependencies' shared libraries. */
  public List<Path> sharedLibraries() {
    return dependencies.stream().flatMap(each -> each.sharedLibraries().stream()).toList();
  }

  /** A text that is equal for imports that give equal commands. */
  public String text() {
    List<Object> parts = new ArrayList<>(includeDirectories());
    for (Dependency dependency : dependencies) {
      for (BuildRecord.Binary library : dependency.libraries()) {
        parts.add(List.of(library.path(), library.libraries()));
      }
    }
    return Keys.of(parts);
  }
}
