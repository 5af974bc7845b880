package io.fatbin.cuda.engine.exec;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Limits how many jobs run at once, across all modules of a reactor.
 *
 * @param running how many jobs have started and not ended
 */
public record JobSlots(Semaphore permits, AtomicInteger running, BooleanSupplier memoryShort) {
  private static final long RETRY_MILLIS = 100;

  /** For an executor that keeps its own count. */
  public static JobSlots unlimited() {
    return new JobSlots(new Semaphore(Integer.MAX_VALUE), new AtomicInteger(), () -> false);
  }

  /** Waits for a slot and for memory. One job may always run, or the build would never end. */
  public void acquire() throws InterruptedException {
    permits.acquire();
    try {
      while (!running.compareAndSet(0, 1)) {
        if (!memoryShort.getAsBoolean()) {
          running.incrementAndGet();
          return;
        }
        Thread.sleep(RETRY_MILLIS);
      }
    } catch (InterruptedException e) {
      permits.release();
      throw e;
    }
  }

  public void release() {
    running.decrementAndGet();
    permits.release();
  }
}
