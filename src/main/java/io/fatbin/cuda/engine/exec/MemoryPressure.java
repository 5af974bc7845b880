package io.fatbin.cuda.engine.exec;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Tells whether the machine, or the container that Maven runs in, has memory for one more job.
 *
 * @param root holds {@code proc} and {@code sys}; it is {@code /} outside the tests
 */
public record MemoryPressure(Path root) {
  /** About what a compile of a heavy source takes. */
  private static final long RESERVE = 768L << 20;

  public boolean isShort() {
    long available =
        number("proc/meminfo", "MemAvailable:").map(kb -> kb << 10).orElse(Long.MAX_VALUE);
    Optional<Long> limit = number("sys/fs/cgroup/memory.max", "");
    if (limit.isPresent()) {
      // The page cache is charged to the group too, but gives way; anonymous memory does not.
      long used = number("sys/fs/cgroup/memory.stat", "anon ").orElse(0L);
      available = Math.min(available, limit.get() - used);
    }
    return available < RESERVE;
  }

  private Optional<Long> number(String file, String prefix) {
    try {
      for (String line : Files.readAllLines(root.resolve(file))) {
        if (line.startsWith(prefix)) {
          return Optional.of(Long.parseLong(line.substring(prefix.length()).strip().split(" ")[0]));
        }
      }
      return Optional.empty();
    } catch (IOException | NumberFormatException _) {
      return Optional.empty();
    }
  }
}
