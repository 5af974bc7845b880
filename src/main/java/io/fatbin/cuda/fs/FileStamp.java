package io.fatbin.cuda.fs;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.support.Interrupts;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A file's size, times and inode, which show a change without reading the file. Times are in
 * nanoseconds. The change time catches an edit that keeps the size and restores the modification
 * time.
 *
 * @param file the device and the inode, which tell apart files that were written in one tick
 */
public record FileStamp(long size, long modified, long changed, long file) {
  public static final FileStamp NO_FILE = new FileStamp(-1, 0, 0, 0);
  static final FileStamp FOLDER = new FileStamp(-2, 0, 0, 0);

  private static final long TICK_MILLIS = 10;
  private static final boolean IS_UNIX = File.separatorChar == '/';

  /** The stamp of a file, following links. All folders have the same one. */
  public static FileStamp of(Path path) {
    // Most paths that are sought do not exist, and an exception for each would be slow.
    File file = path.toFile();
    return !file.exists() ? NO_FILE : file.isDirectory() ? FOLDER : read(path);
  }

  /** As {@link #of}, for a path that probably exists; here each folder has its own stamp. */
  public static FileStamp read(Path file, LinkOption... options) {
    try {
      if (!IS_UNIX) {
        BasicFileAttributes basic = Files.readAttributes(file, BasicFileAttributes.class, options);
        return new FileStamp(
            basic.size(), nanos(basic.lastModifiedTime()), nanos(basic.creationTime()), 0);
      }
      Map<String, Object> unix =
          Files.readAttributes(file, "unix:size,lastModifiedTime,ctime,dev,ino", options);
      long size = (Long) requireNonNull(unix.get("size"));
      long device = (Long) requireNonNull(unix.get("dev"));
      long id = Long.reverse(device) ^ (Long) requireNonNull(unix.get("ino"));
      return new FileStamp(size, nanos(unix.get("lastModifiedTime")), nanos(unix.get("ctime")), id);
    } catch (IOException _) {
      return NO_FILE;
    }
  }

  /** Waits until files that were just written cannot be taken for edited while a job ran. */
  public static void letClockTick() throws IOException {
    Interrupts.sleep(TICK_MILLIS + 2);
  }

  private static long nanos(@Nullable Object time) {
    return ((FileTime) requireNonNull(time)).to(TimeUnit.NANOSECONDS);
  }

  public boolean isFile() {
    return size >= 0;
  }

  /** What is at the path, as one character. */
  String kind() {
    return isFile() ? "+" : size == FOLDER.size ? "/" : FileHashCache.ABSENT;
  }

  public boolean sameAs(FileStamp other) {
    return size == other.size
        && modified == other.modified
        && changed == other.changed
        && file == other.file;
  }

  /** Whether the file may have been written at or after a moment, given in epoch milliseconds. */
  public boolean changedSince(long millis) {
    // The kernel's file clock lags by up to a tick, and some file systems keep whole seconds.
    long slack = changed % 1_000_000_000L == 0 ? 2000 : TICK_MILLIS;
    return isFile() && changed / 1_000_000 + slack >= millis;
  }

  @Override
  public String toString() {
    return size + " " + modified + " " + changed + " " + file;
  }

  public void write(DataOutputStream out) throws IOException {
    out.writeLong(size);
    out.writeLong(modified);
    out.writeLong(changed);
    out.writeLong(file);
  }

  public static FileStamp read(DataInputStream in) throws IOException {
    return new FileStamp(in.readLong(), in.readLong(), in.readLong(), in.readLong());
  }
}
