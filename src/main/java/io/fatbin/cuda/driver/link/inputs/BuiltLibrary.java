package io.fatbin.cuda.driver.link.inputs;

import io.fatbin.cuda.model.BuildRecord;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.CudaRuntime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A library that Maven builds: another output of this module, or one of a dependency.
 *
 * @param requirements the names of the libraries that it needs
 * @param folders where those are sought
 * @param dependency the coordinates of the one that it comes from, or empty
 */
public record BuiltLibrary(
    Path file, List<String> requirements, List<Path> folders, String dependency) {
  /** The libraries of some dependencies, by name and in their order. */
  public static Map<String, BuiltLibrary> of(List<Dependency> dependencies) {
    Map<String, BuiltLibrary> libraries = new LinkedHashMap<>();
    for (Dependency dependency : dependencies) {
      for (BuildRecord.Binary binary : dependency.libraries()) {
        // Whoever links both must still get both.
        boolean taken = libraries.containsKey(binary.name());
        String name = taken ? dependency.id() + " " + binary.name() : binary.name();
        List<String> requirements =
            new ArrayList<>(binary.libraries().stream().map(Request.Linking::libraryName).toList());
        if (!binary.isStatic() && binary.runtime() == CudaRuntime.SHARED) {
          requirements.add("cudart");
        }
        Path file = dependency.folder().resolve(binary.path());
        libraries.put(name, new BuiltLibrary(file, requirements, List.of(), dependency.id()));
      }
    }
    return libraries;
  }

  /** Whether it comes from a dependency, and so is linked without being named. */
  public boolean imported() {
    return !dependency.isEmpty();
  }

  /**
   * Whether it comes from the dependency with this {@code artifactId} or {@code
   * groupId:artifactId}.
   */
  boolean isFrom(String name) {
    return imported()
        && (dependency.startsWith(name + ":")
            ? name.contains(":")
            : dependency.split(":")[1].equals(name));
  }

  public boolean shared() {
    return !file.toString().endsWith(".a");
  }
}
