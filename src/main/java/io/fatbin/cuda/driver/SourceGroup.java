package io.fatbin.cuda.driver;

import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sources of one output that are compiled alike: in one language, with the same settings. */
record SourceGroup(Language language, Request.Compilation options, List<Source> sources) {
  static List<SourceGroup> of(Request request, List<Source> sources) {
    Map<Language, SourceGroup> groups = new TreeMap<>();
    for (Source source : sources) {
      SourceGroup empty =
          new SourceGroup(source.language(), request.compilation(), new ArrayList<>());
      groups.computeIfAbsent(source.language(), language -> empty).sources.add(source);
    }
    return List.copyOf(groups.values());
  }
}
