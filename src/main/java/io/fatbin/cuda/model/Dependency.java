package io.fatbin.cuda.model;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Another module's artifact, unpacked.
 *
 * @param id its Maven coordinates
 * @param folder relative to the module that uses it
 */
public record Dependency(String id, Path folder, BuildRecord record) {
  /**
   * Its libraries. Of two with one name the shared one counts, as for {@code -l}, unless the static
   * one has device code for its users to link.
   */
  public List<BuildRecord.Binary> libraries() {
    Map<String, BuildRecord.Binary> byName = new LinkedHashMap<>();
    for (BuildRecord.Binary binary : record.binaries()) {
      if (binary.path().startsWith("lib")) {
        BuildRecord.Binary other = byName.put(binary.name(), binary);
        if (other != null && other.isStatic() == binary.rdc()) {
          byName.put(binary.name(), other);
        }
      }
    }
    return List.copyOf(byName.values());
  }

  /** The files of those that are shared. */
  public List<Path> sharedLibraries() {
    return libraries().stream()
        .filter(library -> !library.isStatic())
        .map(library -> folder.resolve(library.path()))
        .toList();
  }
}
