package io.fatbin.cuda.driver;

import io.fatbin.cuda.model.Keys;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.SourceSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Sources of one output that are compiled alike: in one language, with the same settings.
 *
 * @param request the output's, with the settings of the sources' sets
 */
record SourceGroup(Language language, Request request, List<Source> sources) {
  static List<SourceGroup> of(Request request, List<Source> sources) {
    Map<String, SourceGroup> groups = new TreeMap<>();
    for (Source source : sources) {
      groups
          .computeIfAbsent(
              Keys.of(source.language(), source.sets()), _ -> startedBy(source, request))
          .sources
          .add(source);
    }
    return List.copyOf(groups.values());
  }

  private static SourceGroup startedBy(Source source, Request output) {
    Request request = output;
    for (SourceSet set : source.sets()) {
      request = request.with(set);
    }
    return new SourceGroup(source.language(), request, new ArrayList<>());
  }
}
