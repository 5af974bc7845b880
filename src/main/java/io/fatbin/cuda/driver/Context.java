package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.headers.Pass;
import io.fatbin.cuda.driver.headers.Preambles;
import io.fatbin.cuda.driver.headers.SourceTexts;
import io.fatbin.cuda.engine.Workspace;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.toolchain.Clang;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What the outputs of one module share while one goal runs. */
final class Context {
  private final Project project;
  private final Workspace workspace;
  private final boolean usePreambles;
  private final SourceTexts texts;
  private final Map<String, Preambles> preambles = new HashMap<>();

  Context(Project project, Workspace workspace, boolean usePreambles) {
    this.project = project;
    this.workspace = workspace;
    this.usePreambles = usePreambles;
    this.texts = new SourceTexts(project.directory());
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
