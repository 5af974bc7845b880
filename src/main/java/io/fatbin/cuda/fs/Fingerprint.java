package io.fatbin.cuda.fs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Answers "have these files changed?" outside the job graph: a caller keeps the text, and compares
 * it with a later one. Jobs use {@link Snapshot}, which can also say what has changed.
 */
public final class Fingerprint {
  private Fingerprint() {}

  /** For files that may be edited in any way: by their whole stamps. */
  public static String ofStamps(Collection<Path> paths) {
    Digest digest = new Digest();
    paths.forEach(path -> digest.add(path + " " + FileStamp.read(path)));
    return digest.finish();
  }

  /** For files that are written again without a change, as class files are. */
  public static String ofContents(Collection<Path> files) throws IOException {
    Digest digest = new Digest();
    for (Path file : files) {
      digest.add(file + " " + Files.size(file) + " " + Digest.crc32(Files.newInputStream(file)));
    }
    return digest.finish();
  }

  /**
   * For installed files and folders, which are only replaced, added or removed. It leaves out the
   * change time and the inode, so that one installation reads the same in every container made from
   * it.
   */
  public static String ofInstalled(Collection<Path> paths) {
    StringBuilder text = new StringBuilder();
    Map<Path, Path> realFolders = new HashMap<>();
    for (Path path : paths) {
      text.append(path);
      try {
        BasicFileAttributes file =
            Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        Path folder = path.resolveSibling("");
        if (!realFolders.containsKey(folder)) {
          realFolders.put(folder, folder.toRealPath());
        }
        text.append(" in ").append(realFolders.get(folder));
        if (file.isSymbolicLink()) {
          text.append(" -> ").append(path.toRealPath());
          file = Files.readAttributes(path, BasicFileAttributes.class);
        }
        long modified = file.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        text.append(' ').append(file.size()).append(' ').append(modified);
      } catch (IOException _) {
        text.append(" is missing");
      }
      text.append('\n');
    }
    return text.toString();
  }
}
