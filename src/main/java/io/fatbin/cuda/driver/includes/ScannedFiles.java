package io.fatbin.cuda.driver.includes;

import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.fs.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Caches the preprocessor directives of each file that a build has scanned. Thread-safe. */
public final class ScannedFiles {
  private record Scanned(String stamp, ScannedFile text) {}

  private final Path directory;
  private final Map<Path, Scanned> scanned = new ConcurrentHashMap<>();

  /** Relative paths start at the directory. */
  public ScannedFiles(Path directory) {
    this.directory = directory;
  }

  Path directory() {
    return directory;
  }

  /** A file as it is now; one that cannot be read is empty, and the compiler will say why. */
  public ScannedFile of(Path file) {
    Path absolute = directory.resolve(file);
    String stamp = Fingerprint.ofStamps(List.of(absolute));
    Scanned known = scanned.get(file);
    if (known == null || !known.stamp().equals(stamp)) {
      known = new Scanned(stamp, new ScannedFile(read(absolute)));
      scanned.put(file, known);
    }
    return known.text();
  }

  /** The identifiers of a file. */
  public Set<String> words(Path file) {
    return DirectiveLexer.words(LogicalLines.of(read(directory.resolve(file))));
  }

  public Path real(Path file) {
    return Folders.real(directory.resolve(file));
  }

  public boolean isFile(Path file) {
    return directory.resolve(file).toFile().isFile();
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      return new byte[0];
    }
  }
}
