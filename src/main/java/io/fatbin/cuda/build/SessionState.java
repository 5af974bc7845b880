package io.fatbin.cuda.build;

import io.fatbin.cuda.engine.Engine;
import io.fatbin.cuda.engine.exec.JobSlots;
import java.util.HashMap;
import java.util.Map;

/**
 * The engines that a module keeps while Maven runs, over all its rounds.
 *
 * @param version the plugin's; two builds of one release have different ones
 * @param slots shared with the other modules
 */
public record SessionState(String version, JobSlots slots, Map<String, Engine> engines) {

  public SessionState(String version, JobSlots slots) {
    this(version, slots, new HashMap<>());
  }
}
