package io.fatbin.cuda.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * The folder that one JVM's scenarios use in turn. Each finds it empty, but for a cache that holds
 * the earlier ones' probes and preambles, and none of their results. That saves each a few seconds.
 */
final class WarmFolder {
  private static Path folder;

  private WarmFolder() {}

  static Path emptied() throws IOException {
    if (folder == null) {
      folder = Files.createTempDirectory("scenarios").toRealPath();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
    }
    try (Stream<Path> all = Files.list(folder)) {
      all.filter(path -> !path.endsWith("cache")).forEach(WarmFolder::delete);
    }
    for (Path file : Disk.files(folder.resolve("cache"))) {
      // An entry names its outputs, and those of preambles lie in the state folder.
      if (file.toString().endsWith(".entry")
          && !Files.readString(file, ISO_8859_1).contains("cuda/state/")) {
        Files.delete(file);
      }
    }
    return folder;
  }

  private static void delete(Path path) {
    try (Stream<Path> all = Files.walk(path)) {
      for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(each);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
