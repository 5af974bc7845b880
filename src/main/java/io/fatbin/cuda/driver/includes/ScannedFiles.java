package io.fatbin.cuda.driver.includes;

import io.fatbin.cuda.fs.FileMemo;
import io.fatbin.cuda.fs.Folders;
import java.nio.file.Path;
import java.util.Set;

/** Caches the preprocessor directives of each file that a build has scanned. Thread-safe. */
public final class ScannedFiles {

  private final Path directory;
  private final FileMemo<ScannedFile> scanned;

  /** Relative paths start at the directory. */
  public ScannedFiles(Path directory) {
    this.directory = directory;
    scanned = new FileMemo<>(directory, ScannedFile::new);
  }

  Path directory() {
    return directory;
  }

  /** A file as it is now; one that cannot be read is empty, and the compiler will say why. */
  public ScannedFile of(Path file) {
    return scanned.get(file);
  }

  /** The identifiers of a file. */
  public Set<String> words(Path file) {
    return DirectiveLexer.words(LogicalLines.of(FileMemo.bytesOrNone(directory.resolve(file))));
  }

  public Path real(Path file) {
    return Folders.real(directory.resolve(file));
  }

  public boolean isFile(Path file) {
    return directory.resolve(file).toFile().isFile();
  }
}
