package io.fatbin.cuda.fs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Random;

/** Writes a file so that other processes see all of it or none. */
public final class AtomicFiles {
  /** Makes a file at a temporary path. */
  @FunctionalInterface
  public interface Maker {
    void make(Path temporary) throws IOException;
  }

  private AtomicFiles() {}

  public static void write(Path file, byte[] bytes) throws IOException {
    create(file, temporary -> Files.write(temporary, bytes));
  }

  /** Writes a text, unless the file already holds it. */
  public static void update(Path file, String text) throws IOException {
    if (!holds(file, text)) {
      write(file, text.getBytes(UTF_8));
    }
  }

  public static boolean holds(Path file, String text) throws IOException {
    return file.toFile().exists() && Arrays.equals(Files.readAllBytes(file), text.getBytes(UTF_8));
  }

  public static void create(Path file, Maker maker) throws IOException {
    createParent(file);
    Path temporary = file.resolveSibling(Long.toHexString(new Random().nextLong()) + ".part");
    try {
      maker.make(temporary);
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      temporary.toFile().delete();
    }
  }

  /** The name under which a job writes an output. */
  public static Path partial(Path output) {
    return output.resolveSibling(output.getFileName() + ".part");
  }

  /** Clears the way for an output, and returns its {@link #partial} name. */
  public static Path clearPartial(Path output) throws IOException {
    createParent(output);
    partial(output).toFile().delete();
    return partial(output);
  }

  /** Deletes a file, and the folders below a root that this leaves empty. False if it was gone. */
  public static boolean deleteWithin(Path root, Path file) throws IOException {
    boolean deleted = Files.deleteIfExists(file);
    Path folder = file.getParent();
    while (folder != null
        && !folder.equals(root)
        && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
        && folder.toFile().delete()) {
      folder = folder.getParent();
    }
    return deleted;
  }

  /** Deletes a killed build's temporary files from a folder. Nobody may be writing there. */
  public static void deleteLeftovers(Path folder) throws IOException {
    File[] files =
        folder.toFile().listFiles((parent, name) -> name.matches("[0-9a-f]{8,16}\\.part"));
    for (File file : files == null ? new File[0] : files) {
      Files.deleteIfExists(file.toPath());
    }
  }

  static void createParent(Path file) throws IOException {
    Path parent = requireNonNull(file.getParent());
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
  }
}
