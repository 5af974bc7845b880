package io.fatbin.cuda.build;

import io.fatbin.cuda.model.Dependency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The state that a module's goals share in one round of building, such as one run of Maven. An edit
 * may outdate any of it.
 *
 * @param nvccReasons for each output, why it needs nvcc; empty if it does not
 * @param dependencies those that have been unpacked
 */
public record RoundState(
    String id, Map<String, String> nvccReasons, Map<String, List<Dependency>> dependencies) {
  public RoundState(String id) {
    this(id, new HashMap<>(), new HashMap<>());
  }
}
