package io.fatbin.cuda.fs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Remembers what a function gives for each file's content, until the file changes. Thread-safe. */
public final class FileMemo<T> {
  private record Known<T>(FileStamp stamp, T value) {}

  private final Path directory;
  private final Function<byte[], T> function;
  private final Map<Path, Known<T>> known = new ConcurrentHashMap<>();

  /** Relative paths start at the directory. */
  public FileMemo(Path directory, Function<byte[], T> function) {
    this.directory = directory;
    this.function = function;
  }

  /** For a function of the content with one character for each byte. */
  public static <T> FileMemo<T> ofText(Path directory, Function<String, T> function) {
    return new FileMemo<>(directory, bytes -> function.apply(new String(bytes, ISO_8859_1)));
  }

  public T get(Path file) {
    Path absolute = directory.resolve(file);
    FileStamp stamp = FileStamp.read(absolute);
    // Workers that end together ask for the same files, and one then waits for the other's result.
    return requireNonNull(
            known.compute(
                file,
                (_, last) ->
                    last != null && last.stamp().sameAs(stamp)
                        ? last
                        : new Known<>(stamp, function.apply(bytesOrNone(absolute)))))
        .value();
  }

  /** A file that cannot be read counts as empty; the compiler will say what is wrong. */
  public static byte[] bytesOrNone(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException _) {
      return new byte[0];
    }
  }
}
