package io.fatbin.cuda.build;

import io.fatbin.cuda.engine.InputWatch;
import io.fatbin.cuda.engine.cache.Speculation;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.LibraryFlags;
import io.fatbin.cuda.toolchain.Toolchain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state that a module's goals share in one round of building, such as one run of Maven. An edit
 * may outdate any of it.
 *
 * @param watch only under {@code cuda:watch}
 * @param speculation the trials on which the choice of these toolchains still rests
 * @param nvccReasons for each output, why it needs nvcc; empty if it does not
 * @param dependencies those that have been unpacked
 */
public record RoundState(
    String id,
    @Nullable InputWatch watch,
    Map<String, Toolchain> toolchains,
    Speculation speculation,
    Map<String, String> nvccReasons,
    Map<String, List<Dependency>> dependencies,
    Map<String, LibraryFlags> pkgConfig) {
  public RoundState(String id, @Nullable InputWatch watch) {
    this(
        id,
        watch,
        new HashMap<>(),
        new Speculation(),
        new HashMap<>(),
        new HashMap<>(),
        new HashMap<>());
  }

  /**
   * Waits for the toolchains' trials. If one fails, this forgets the choices, and returns false.
   */
  public boolean endSpeculation() {
    boolean confirmed = speculation.end();
    if (!confirmed) {
      toolchains.clear();
      nvccReasons.clear();
    }
    return confirmed;
  }
}
