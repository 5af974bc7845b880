package io.fatbin.cuda.engine.exec;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** The limit on running jobs that all modules of a reactor share. */
public final class JobSlots {
  private static final long RETRY_MILLIS = 100;

  private final Semaphore permits;
  private final AtomicInteger running;
  private final BooleanSupplier memoryShort;

  /**
   * Creates a view of the shared counters.
   *
   * @param running how many jobs have started and not ended
   */
  public JobSlots(Semaphore permits, AtomicInteger running, BooleanSupplier memoryShort) {
    this.permits = permits;
    this.running = running;
    this.memoryShort = memoryShort;
  }

  /** Waits for a slot and for memory. One job may always run, or the build would never end. */
  void acquire() throws InterruptedException {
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

  void release() {
    running.decrementAndGet();
    permits.release();
  }
}
