package io.fatbin.cuda.engine;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** The jobs that wait for a worker, by priority. */
final class RunQueue {
  private static final Comparator<Pending> ORDER =
      Comparator.comparingLong((Pending pending) -> -pending.priority())
          .thenComparingInt(pending -> pending.node().order);

  private final Queue<Pending> withFastPath = new PriorityQueue<>(ORDER);
  private final Queue<Pending> plain = new PriorityQueue<>(ORDER);

  void add(Pending pending) {
    (pending.fastPath() == null ? plain : withFastPath).add(pending);
  }

  boolean isEmpty() {
    return plain.isEmpty() && withFastPath.isEmpty();
  }

  boolean hasFastPath() {
    return !withFastPath.isEmpty();
  }

  Pending removeWithFastPath() {
    return withFastPath.remove();
  }

  Pending remove() {
    boolean fast =
        plain.isEmpty()
            || (hasFastPath() && ORDER.compare(withFastPath.element(), plain.element()) < 0);
    return (fast ? withFastPath : plain).remove();
  }
}
