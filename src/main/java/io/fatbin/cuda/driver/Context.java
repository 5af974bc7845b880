package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.headers.Pass;
import io.fatbin.cuda.driver.headers.Preambles;
import io.fatbin.cuda.driver.headers.SourceTexts;
import io.fatbin.cuda.engine.Workspace;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.toolchain.Clang;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the outputs of one module share while one goal runs. */
final class Context {
  private final Project project;
  private final Imports imports;
  private final Workspace workspace;
  private final boolean usePreambles;
  private final SourceTexts texts;
  private final Map<String, Preambles> preambles = new HashMap<>();

  Context(Project project, Imports imports, Workspace workspace, boolean usePreambles) {
    this.imports = imports;
    this.project = project;
    this.workspace = workspace;
    this.usePreambles = usePreambles;
    this.texts = new SourceTexts(project.directory());
  }

  /** A context of its own for sources that import other things. */
  Context with(Imports other) {
    return new Context(project, other, workspace, usePreambles);
  }

  Imports imports() {
    return imports;
  }

  /** The folders in which an output's sources find the project's headers. */
  Set<Path> includeDirectories(Request request) {
    Set<Path> folders =
        new LinkedHashSet<>(List.of(request.sources().directory(), Project.PUBLIC_HEADERS));
    folders.addAll(request.compilation().includeDirectories());
    folders.addAll(imports.includeDirectories());
    return folders;
  }

  Project project() {
    return project;
  }

  /** A random text that all goals of one build share. */
  String session() {
    return workspace.session();
  }

  SourceTexts texts() {
    return texts;
  }

  /** The preambles of the sources whose host pass is this one; C is too quick to need any. */
  Optional<Preambles> preambles(Language language, Pass host, Clang clang) {
    return usePreambles && language != Language.C
        ? Optional.of(
            preambles.computeIfAbsent(
                host.tool().identity(),
                key -> new Preambles(project, texts, workspace.cache(), language, clang.major())))
        : Optional.empty();
  }
}
