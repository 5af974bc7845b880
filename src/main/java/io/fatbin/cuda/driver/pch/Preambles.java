package io.fatbin.cuda.driver.pch;

import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.model.Language;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A module's precompiled headers (preambles). Sources with equal host flags share them. */
public final class Preambles {
  private final CompileContext context;
  private final boolean enabled;
  private final Map<String, PreamblePlanner> planners = new HashMap<>();

  public Preambles(CompileContext context, boolean enabled) {
    this.context = context;
    this.enabled = enabled;
  }

  public boolean isEnabled() {
    return enabled;
  }

  /** The planner for the sources whose host pass is this one. C is too quick to need any. */
  public Optional<PreamblePlanner> planner(Language language, CompilerPass host, int clangMajor) {
    if (!enabled || language == Language.C) {
      return Optional.empty();
    }
    boolean cuda = language == Language.CUDA;
    return Optional.of(
        planners.computeIfAbsent(
            host.tool().identity(), key -> new PreamblePlanner(context, cuda, clangMajor)));
  }
}
