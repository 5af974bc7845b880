package io.fatbin.cuda.driver.pch;

import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.engine.graph.HelperOutput;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What became of this build's compiles with precompiled headers (preambles). Thread-safe. */
final class PreambleOutcomes {
  /**
   * After so many, the cause probably lies in the headers, and each source would be compiled twice.
   */
  private static final int REJECTIONS = 2;

  /** For each preamble, the outputs that were rejected less those kept. */
  private final Map<String, Integer> rejections = new ConcurrentHashMap<>();

  private final Map<Path, String> deviceDoubts = new ConcurrentHashMap<>();
  private final Map<Path, List<String>> keptOnHost = new ConcurrentHashMap<>();

  /** Notes the doubt about a pass's output; it is empty if the output was kept. */
  void add(Path source, CompilerPass pass, HelperOutput pch, String doubt) {
    rejections.merge(pch.id(), doubt.isEmpty() ? -1 : 1, Integer::sum);
    if (doubt.isEmpty() && pass.isHost()) {
      keptOnHost.put(source, PreambleCommands.using(pass, pch));
    } else if (!doubt.isEmpty() && !pass.isHost()) {
      deviceDoubts.put(source, doubt);
    }
  }

  boolean isOftenRejected(HelperOutput pch) {
    return rejections.getOrDefault(pch.id(), 0) >= REJECTIONS;
  }

  /** Why a source's output for some arch was rejected; else empty. */
  String deviceDoubt(Path source) {
    return deviceDoubts.getOrDefault(source, "");
  }

  /** The flags for the preamble with which a source's host pass has succeeded, if any. */
  List<String> usedOnHost(Path source) {
    return keptOnHost.getOrDefault(source, List.of());
  }
}
