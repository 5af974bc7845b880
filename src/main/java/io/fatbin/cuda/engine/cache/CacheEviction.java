package io.fatbin.cuda.engine.cache;

import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.fs.FolderLock;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Keeps the cache within its size. A ledger holds an estimate that errs high, so that the folder is
 * listed only when it may be full; then the files that were used longest ago go.
 */
record CacheEviction(Path root, long limit) {
  /** What the smallest file takes on disk. */
  static final long BLOCK = 4096;

  private static final double FILL_AFTER_EVICTION = 0.8;
  private static final Pattern OWN_FILE =
      Pattern.compile("[0-9a-f]+\\.(entry|inputs|blob|probe|text|part)");

  private record Item(File file, long used, long size) {}

  void add(long bytes) throws IOException {
    Path ledger = root.resolve("size");
    try (FolderLock lock = FolderLock.acquire(root)) {
      long size = ChecksummedFile.read(ledger, in -> in.readLong() + bytes).orElse(Long.MAX_VALUE);
      long left = size > limit ? evict() : size;
      ChecksummedFile.write(ledger, out -> out.writeLong(left));
    }
  }

  /** Returns the size that is left. */
  private long evict() throws IOException {
    List<Item> items = new ArrayList<>();
    try (DirectoryStream<Path> shards = Files.newDirectoryStream(root, "[0-9a-f][0-9a-f]")) {
      for (Path shard : shards) {
        File[] files = shard.toFile().listFiles((folder, name) -> OWN_FILE.matcher(name).matches());
        for (File file : files == null ? new File[0] : files) {
          items.add(new Item(file, file.lastModified(), Math.max(BLOCK, file.length())));
        }
      }
    }
    long size = items.stream().mapToLong(Item::size).sum();
    if (size > limit) {
      items.sort(Comparator.comparingLong(Item::used));
      for (Item item : items) {
        if (size > limit * FILL_AFTER_EVICTION && item.file().delete()) {
          size -= item.size();
        }
      }
    }
    return size;
  }
}
