package io.fatbin.cuda.artifact.jar;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.artifact.Entry;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/**
 * What the loader reads of one platform's resources. Only the loader that was generated with it
 * reads it. Each line has a kind, a resource, that resource's CRC-32 and more, with tabs between.
 *
 * <p>An {@code image} line goes on with the image's name. The {@code library} lines are in the
 * order of loading.
 */
final class Index {
  private final Set<String> libraries = new LinkedHashSet<>();
  private final Map<String, String> images = new LinkedHashMap<>();

  void addLibrary(String resource) {
    libraries.add(resource);
  }

  void addImage(String resource, String name) {
    images.put(resource, name);
  }

  /** A text that changes whenever the index may, as long as the resources do not. */
  String settings() {
    return libraries.toString() + images;
  }

  /** The index of these resources. */
  String text(Map<String, Entry> resources) throws IOException {
    StringBuilder text = new StringBuilder();
    for (String resource : libraries) {
      text.append(start("library", resource, resources)).append('\n');
    }
    for (Map.Entry<String, String> image : images.entrySet()) {
      text.append(start("image", image.getKey(), resources));
      text.append('\t').append(image.getValue()).append('\n');
    }
    return text.toString();
  }

  private static String start(String kind, String resource, Map<String, Entry> resources)
      throws IOException {
    try (CheckedInputStream in =
        new CheckedInputStream(
            requireNonNull(resources.get(resource)).content().open(), new CRC32())) {
      in.transferTo(OutputStream.nullOutputStream());
      return kind + "\t" + resource + "\t" + in.getChecksum().getValue();
    }
  }
}
