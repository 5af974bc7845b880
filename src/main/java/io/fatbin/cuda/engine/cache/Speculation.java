package io.fatbin.cuda.engine.cache;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Probes that run in the background, while the build goes on as if they had succeeded. */
public final class Speculation {
  private final List<CompletableFuture<Boolean>> running = new ArrayList<>();
  private boolean open;

  /** Lets probes run in the background from now on. The caller must {@link #end} that. */
  public void begin() {
    open = true;
  }

  boolean isOpen() {
    return open;
  }

  void start(Supplier<Boolean> succeeds) {
    running.add(CompletableFuture.supplyAsync(succeeds, Thread.ofPlatform()::start));
  }

  /** Waits for the probes. Returns whether all have succeeded. */
  public boolean end() {
    List<Boolean> results = running.stream().map(CompletableFuture::join).toList();
    running.clear();
    open = false;
    return !results.contains(false);
  }
}
