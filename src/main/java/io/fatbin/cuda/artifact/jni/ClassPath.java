package io.fatbin.cuda.artifact.jni;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds class files, without loading them: in a module, in the JDK, or in its dependencies. */
final class ClassPath implements AutoCloseable {
  private final URLClassLoader near;
  private final Supplier<List<Path>> dependencies;
  private final Map<String, List<JavaClass>> lineages = new HashMap<>();
  private @Nullable URLClassLoader far;

  ClassPath(Path classes, Supplier<List<Path>> dependencies) throws IOException {
    this.near = loader(List.of(classes));
    this.dependencies = dependencies;
  }

  /** A class and its superclasses, as far as they are found, the topmost first. */
  List<JavaClass> lineage(String name) {
    List<JavaClass> lineage = lineages.get(name);
    if (lineage == null) {
      lineage = new ArrayList<>();
      lineages.put(name, lineage);
      Optional<JavaClass> found = find(name + ".class");
      found.flatMap(JavaClass::parent).map(this::lineage).ifPresent(lineage::addAll);
      found.ifPresent(lineage::add);
    }
    return lineage;
  }

  private Optional<JavaClass> find(String file) {
    try {
      URLClassLoader loader = near;
      if (near.getResource(file) == null) {
        far = far != null ? far : loader(dependencies.get());
        loader = far;
      }
      try (InputStream in = loader.getResourceAsStream(file)) {
        return in == null ? Optional.empty() : Optional.of(JavaClass.read(file, in.readAllBytes()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static URLClassLoader loader(List<Path> places) throws IOException {
    URL[] urls = new URL[places.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = places.get(i).toUri().toURL();
    }
    return new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
  }

  @Override
  public void close() throws IOException {
    near.close();
    if (far != null) {
      far.close();
    }
  }
}
