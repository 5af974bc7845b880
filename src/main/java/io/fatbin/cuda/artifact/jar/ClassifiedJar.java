package io.fatbin.cuda.artifact.jar;

import io.fatbin.cuda.artifact.Entry;
import io.fatbin.cuda.artifact.Mirror;
import io.fatbin.cuda.artifact.UnixZip;
import io.fatbin.cuda.engine.Stamp;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The jar for one platform or toolkit: the module's classes together with its native resources. */
public final class ClassifiedJar {
  private static final String MANIFEST = "META-INF/MANIFEST.MF";

  private ClassifiedJar() {}

  /** Writes the jar, unless it is up to date. */
  public static void update(Project project, Path jar, Path classes, Embedding embedding)
      throws IOException {
    Entry.Content content =
        () -> {
          Map<String, Entry> entries = new LinkedHashMap<>();
          entries.put(MANIFEST, Entry.ofText(MANIFEST, "Manifest-Version: 1.0\r\n\r\n"));
          for (String name : Entry.namesIn(classes)) {
            entries.put(
                name, new Entry(name, false, () -> Files.newInputStream(classes.resolve(name))));
          }
          embedding.entries().forEach(entry -> entries.put(entry.name(), entry));
          // Whoever scans a package for classes looks for its folder's entry.
          for (String name : List.copyOf(entries.keySet())) {
            for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
              entries.computeIfAbsent(
                  name.substring(0, slash + 1), folder -> Entry.ofText(folder, ""));
            }
          }
          Path temporary = project.stateDirectory().resolve("classified.jar");
          Files.deleteIfExists(temporary);
          UnixZip.write(temporary, List.copyOf(entries.values()));
          return Files.newInputStream(temporary, StandardOpenOption.DELETE_ON_CLOSE);
        };
    String name = String.valueOf(jar.getFileName());
    new Mirror(project, name, jar.resolveSibling(""))
        .update(
            name + embedding.stamp() + Stamp.describeContents(Entry.filesIn(classes)),
            () -> List.of(new Entry(name, false, content)));
  }
}
