package io.fatbin.cuda.engine.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.engine.state.JobResult;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * The content-addressed store on disk behind the action cache, shared by one user's builds.
 *
 * <p>An entry, named by a task's command digest and declared inputs, lists results that differ in
 * their discovered inputs. These name snapshots and blobs by digest. Every file appears in one step
 * and is checked when read, so processes need no lock, and damage or eviction is a miss. A write
 * that fails only loses the entry.
 */
public final class LocalCache {
  private static final String FOLDER = "cuda-maven-plugin-v1";
  private static final String PLACEHOLDER = "/<cache>/";
  private static final int RESULTS_PER_ENTRY = 24;
  private static final long TOUCH_AFTER_MILLIS = TimeUnit.HOURS.toMillis(1);

  private final Path root;
  private final CacheEviction limit;
  private final boolean keepsResults;
  private final AtomicLong written = new AtomicLong();

  private LocalCache(Path root, CacheEviction limit, boolean keepsResults) {
    this.root = root;
    this.limit = limit;
    this.keepsResults = keepsResults;
  }

  /**
   * Opens the plugin's own subfolder of a directory.
   *
   * @param keepsResults false to keep only probes and helpers' outputs
   * @throws IOException if it cannot be written
   */
  public static LocalCache open(Path directory, long size, boolean keepsResults)
      throws IOException {
    Path root = directory.resolve(FOLDER);
    Path tag = root.resolve("CACHEDIR.TAG");
    if (!Files.exists(tag)) {
      AtomicFiles.write(tag, "Signature: 8a477f597d28d172789f06886806bc55\n".getBytes(UTF_8));
    }
    if (!Files.isWritable(root)) {
      throw new AccessDeniedException(root.toString());
    }
    return new LocalCache(root, new CacheEviction(root, size), keepsResults);
  }

  /** This cache for probes and helpers, but with no task's result taken from it or kept in it. */
  public LocalCache withoutResults() {
    return new LocalCache(root, limit, false);
  }

  public Path root() {
    return root;
  }

  @Override
  public String toString() {
    return root.toString();
  }

  /** Whether a path is that of an entry, a blob or a text in some cache. */
  public static boolean holds(Path path) {
    return path.getNameCount() > 2
        && path.getName(path.getNameCount() - 3).toString().equals(FOLDER);
  }

  /** A text without the place of this cache and its neighbours, which differs between machines. */
  public String portable(String text) {
    return text.replace(prefix(), PLACEHOLDER);
  }

  /** The reverse of {@link #portable}. */
  public String local(String text) {
    return text.replace(PLACEHOLDER, prefix());
  }

  /** How the paths of the plugin's own folders in the cache directory begin. */
  public String prefix() {
    return root.resolveSibling("cuda-maven-plugin-").toString();
  }

  /** A place for small generated files, which are never evicted. */
  public Path supportFolder(String name) {
    return root.resolve("support").resolve(name);
  }

  /** A file that holds a text, at a path that follows from the text. */
  public Path textFile(String text) throws IOException {
    Path file = file(new Digest().add(text).finish() + ".text");
    AtomicFiles.update(file, text);
    return file;
  }

  /** Notes that somebody wants something, and tells whether somebody else wanted it before. */
  public boolean wantedByAnother(String thing, String who) {
    String name = new Digest().add("wanted").add(thing).finish() + ".text";
    Optional<String> first = read(name, ChecksummedFile::readText);
    if (first.isEmpty()) {
      write(name, out -> ChecksummedFile.writeText(out, who));
    }
    return !first.orElse(who).equals(who);
  }

  /** Bytes that follow from a key, and are costly to make. */
  public byte[] remember(String key, Supplier<byte[]> maker) {
    String name = new Digest().add("remembered").add(key).finish() + ".text";
    byte[] known = read(name, InputStream::readAllBytes).orElse(null);
    if (known != null) {
      return known;
    }
    byte[] made = maker.get();
    write(name, out -> out.write(made));
    return made;
  }

  public boolean keepsResults() {
    return keepsResults;
  }

  /** The results under a key, newest first. */
  List<JobResult> results(String key) {
    return read(key + ".entry", in -> ChecksummedFile.readList(in, JobResult::read))
        .orElse(List.of());
  }

  public Optional<Snapshot> snapshot(String id) {
    return read(id + ".inputs", Snapshot::read);
  }

  /** Adds a result whose blobs are stored. */
  public void put(String key, JobResult result, List<Snapshot> discovered) {
    for (Snapshot snapshot : discovered) {
      if (read(snapshot.id() + ".inputs", in -> true).isEmpty()) {
        write(snapshot.id() + ".inputs", snapshot::write);
      }
    }
    List<JobResult> all = new ArrayList<>(List.of(result));
    for (JobResult other : results(key)) {
      if (all.size() < RESULTS_PER_ENTRY && !other.snapshots().equals(result.snapshots())) {
        all.add(other);
      }
    }
    write(key + ".entry", out -> ChecksummedFile.writeList(out, all, JobResult::write));
  }

  /** Where a blob lies, if it is there. The caller checks it against its digest. */
  public Path blob(String digest) {
    return file(digest + ".blob");
  }

  public boolean isBlob(Path path) {
    return path.startsWith(root) && Files.exists(path);
  }

  /** Copies or moves a file in; false if that failed. */
  public boolean putBlob(Path file, String digest, boolean move) {
    try {
      written.addAndGet(Files.size(file));
      AtomicFiles.Maker maker = move ? to -> Files.move(file, to) : to -> Files.copy(file, to);
      AtomicFiles.create(blob(digest), maker);
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  <T> Optional<T> read(String name, ChecksummedFile.Decoder<T> content) {
    Path file = file(name);
    Optional<T> value =
        file.toFile().exists() ? ChecksummedFile.read(file, content) : Optional.empty();
    if (value.isPresent()) {
      touch(file);
    }
    return value;
  }

  /** Returns false if the file could not be written. */
  boolean write(String name, ChecksummedFile.Encoder content) {
    try {
      written.addAndGet(Math.max(CacheEviction.BLOCK, ChecksummedFile.write(file(name), content)));
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /** Marks a file as used. */
  static void touch(Path file) {
    file.toFile().setLastModified(System.currentTimeMillis());
  }

  /** Marks a file as used, but seldom, because a new stamp means that it is hashed again. */
  static void touchLarge(Path file) {
    if (System.currentTimeMillis() - file.toFile().lastModified() > TOUCH_AFTER_MILLIS) {
      touch(file);
    }
  }

  /** Counts what was written since the last call, and evicts if that passes the limit. */
  public void trim() throws IOException {
    long bytes = written.getAndSet(0);
    if (bytes > 0) {
      limit.add(bytes);
    }
  }

  private Path file(String name) {
    return root.resolve(name.substring(0, 2)).resolve(name);
  }
}
