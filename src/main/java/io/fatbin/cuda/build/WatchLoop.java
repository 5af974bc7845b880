package io.fatbin.cuda.build;

import io.fatbin.cuda.support.Interrupts;
import io.fatbin.cuda.support.Reporter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Builds a reactor's modules again whenever an input changes. Maven may load the plugin once for
 * each module, so they are given as types of the JDK.
 *
 * @param modules in the order in which they are built: whether an input has changed, and a round of
 *     building, which says whether it succeeded
 */
public record WatchLoop(
    List<Map.Entry<BooleanSupplier, BooleanSupplier>> modules, Reporter reporter) {
  /**
   * Longer than a tick of the clock for files, so that no job takes the edit for a concurrent one.
   */
  private static final long PAUSE_MILLIS = 20;

  /** Runs until Maven is stopped. */
  public void run() throws IOException {
    int built = 0;
    while (true) {
      while (built < modules.size() && modules.get(built).getValue().getAsBoolean()) {
        built++;
      }
      if (firstChanged(built) < 0) {
        reporter.info(
            (built < modules.size() ? "Failed" : "Built")
                + ". Watching for changes; Ctrl-C stops.");
      }
      int changed = -1;
      while (changed < 0) {
        changed = firstChanged(built);
        Interrupts.sleep(PAUSE_MILLIS);
      }
      built = changed;
    }
  }

  /** The modules after one that has failed wait for it. */
  private int firstChanged(int built) {
    for (int i = 0; i <= built && i < modules.size(); i++) {
      if (modules.get(i).getKey().getAsBoolean()) {
        return i;
      }
    }
    return -1;
  }
}
