package io.fatbin.cuda.driver.compile;

import io.fatbin.cuda.driver.headers.HeaderDiscovery;
import io.fatbin.cuda.driver.headers.Pass;
import io.fatbin.cuda.driver.headers.Preambles;
import io.fatbin.cuda.driver.headers.SearchPath;
import io.fatbin.cuda.driver.headers.SourceTexts;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.Stamp;
import io.fatbin.cuda.engine.Tool;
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
public final class Context {
  private final Project project;
  private final Imports imports;
  private final Workspace workspace;
  private final boolean usePreambles;
  private final SourceTexts texts;
  private final Map<String, Preambles> preambles = new HashMap<>();

  public Context(Project project, Imports imports, Workspace workspace, boolean usePreambles) {
    this.imports = imports;
    this.project = project;
    this.workspace = workspace;
    this.usePreambles = usePreambles;
    this.texts = new SourceTexts(project.directory());
  }

  /** A context of its own for sources that import other things. */
  public Context with(Imports other) {
    return new Context(project, other, workspace, usePreambles);
  }

  public Imports imports() {
    return imports;
  }

  /** The folders in which an output's sources find the project's headers. */
  public Set<Path> includeDirectories(Request request) {
    Set<Path> folders =
        new LinkedHashSet<>(List.of(request.sources().directory(), Project.PUBLIC_HEADERS));
    folders.addAll(request.sources().tested());
    folders.addAll(request.compilation().includeDirectories());
    folders.addAll(imports.includeDirectories());
    return folders;
  }

  public Project project() {
    return project;
  }

  /** A random text that all goals of one build share. */
  public String session() {
    return workspace.session();
  }

  public SourceTexts texts() {
    return texts;
  }

  /**
   * Describes a pass.
   *
   * @param frontEnd the command that the flags come to
   * @param parts further files of the toolchain on which its results depend
   */
  public Pass pass(
      String variant,
      Tool tool,
      List<String> flags,
      List<String> frontEnd,
      SearchPath search,
      List<String> userFlags,
      List<Path> parts,
      boolean allowsPreambles) {
    String identity =
        new Digest()
            .add(
                workspace
                    .cache()
                    .portable(
                        tool.identity() + String.join("\0", frontEnd) + Stamp.describe(parts)))
            .finish();
    return new Pass(
        variant,
        new Tool(tool.executable(), identity, tool.environment()),
        flags,
        search,
        new HeaderDiscovery(
            search, texts, userFlags, tool.environment().containsKey("SOURCE_DATE_EPOCH")),
        frontEnd,
        allowsPreambles);
  }

  /** The preambles of the sources whose host pass is this one; C is too quick to need any. */
  public Optional<Preambles> preambles(Language language, Pass host, Clang clang) {
    return usePreambles && language != Language.C
        ? Optional.of(
            preambles.computeIfAbsent(
                host.tool().identity(),
                key ->
                    new Preambles(
                        project,
                        texts,
                        workspace.cache(),
                        language == Language.CUDA,
                        clang.major())))
        : Optional.empty();
  }
}
