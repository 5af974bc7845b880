package io.fatbin.cuda.mojo.parameters;

import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.SourceSet;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.support.Spelling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.jspecify.annotations.Nullable;

/** Reads the parameter {@code sourceSets}. */
record SourceSetReader(RequestReader reader, ArgumentLists arguments) {
  private static final List<String> ELEMENTS =
      List.of("directory", "includes", "excludes", "language", "defines", "compilerArgs");

  List<SourceSet> read(@Nullable PlexusConfiguration element) {
    List<SourceSet> sets = new ArrayList<>();
    if (element != null) {
      requireElements(element);
      for (PlexusConfiguration set : element.getChildren()) {
        sets.add(set(set));
      }
    }
    return sets;
  }

  private SourceSet set(PlexusConfiguration set) {
    requireElements(set);
    if (ELEMENTS.contains(set.getName())) {
      throw new BuildException(
          "<%s> must stand within a <sourceSet> of <sourceSets>.", set.getName());
    }
    Set<String> seen = new HashSet<>();
    for (PlexusConfiguration child : set.getChildren()) {
      String name = child.getName();
      if (!ELEMENTS.contains(name)) {
        throw new BuildException(
            "A sourceSet has no <%s>.%s It may hold: %s.",
            name, Spelling.hint(Spelling.closest(name, ELEMENTS)), Lists.join(ELEMENTS));
      } else if (!seen.add(name)) {
        throw new BuildException("<%s> stands twice in one sourceSet. Join them.", name);
      }
    }
    String directory = arguments.text("directory", set.getChild("directory"));
    return new SourceSet(
        directory.isEmpty() ? null : reader.path("directory", directory),
        arguments.items("includes", set.getChild("includes")),
        arguments.items("excludes", set.getChild("excludes")),
        language(arguments.text("language", set.getChild("language"))),
        arguments.defines(set.getChild("defines")),
        arguments.read("compilerArgs", set.getChild("compilerArgs")));
  }

  private static void requireElements(PlexusConfiguration element) {
    if (!element.getValue("").isBlank()) {
      throw BuildException.badValue(
          "sourceSets",
          element.getValue(""),
          "<sourceSet><directory>FOLDER</directory></sourceSet>");
    }
  }

  private static @Nullable Language language(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "" -> null;
      case "cuda", "cu" -> Language.CUDA;
      case "c++", "cxx", "cpp" -> Language.CXX;
      case "c" -> Language.C;
      default -> throw BuildException.badValue("language", name, "one of: cuda, c++, c");
    };
  }
}
