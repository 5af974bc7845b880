package io.fatbin.cuda.driver.compile;

import io.fatbin.cuda.driver.headers.CompilerPass;
import io.fatbin.cuda.driver.headers.HeaderDependencies;
import io.fatbin.cuda.driver.headers.HeaderSearchPath;
import io.fatbin.cuda.driver.headers.PreamblePlanner;
import io.fatbin.cuda.driver.headers.ScannedFiles;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.FileStamp;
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
public final class CompileContext {
  private final Project project;
  private final Imports imports;
  private final Workspace workspace;
  private final boolean usePreambles;
  private final ScannedFiles texts;
  private final Map<String, PreamblePlanner> preambles = new HashMap<>();

  public CompileContext(
      Project project, Imports imports, Workspace workspace, boolean usePreambles) {
    this.imports = imports;
    this.project = project;
    this.workspace = workspace;
    this.usePreambles = usePreambles;
    this.texts = new ScannedFiles(project.directory());
  }

  /** A context of its own for sources that import other things. */
  public CompileContext with(Imports other) {
    return new CompileContext(project, other, workspace, usePreambles);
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
  public String round() {
    return workspace.round();
  }

  public ScannedFiles texts() {
    return texts;
  }

  /**
   * Describes a pass.
   *
   * @param frontEnd the command that the flags come to
   * @param parts further files of the toolchain on which its results depend
   */
  public CompilerPass pass(
      String variant,
      Tool tool,
      List<String> flags,
      List<String> frontEnd,
      HeaderSearchPath search,
      List<String> userFlags,
      List<Path> parts,
      boolean allowsPreambles) {
    String identity =
        new Digest()
            .add(
                workspace
                    .cache()
                    .portable(
                        tool.identity() + String.join("\0", frontEnd) + FileStamp.describe(parts)))
            .finish();
    return new CompilerPass(
        variant,
        new Tool(tool.executable(), identity, tool.environment()),
        flags,
        search,
        new HeaderDependencies(
            search, texts, userFlags, tool.environment().containsKey("SOURCE_DATE_EPOCH")),
        frontEnd,
        allowsPreambles);
  }

  /** The preambles of the sources whose host pass is this one; C is too quick to need any. */
  public Optional<PreamblePlanner> preambles(Language language, CompilerPass host, Clang clang) {
    return usePreambles && language != Language.C
        ? Optional.of(
            preambles.computeIfAbsent(
                host.tool().identity(),
                key ->
                    new PreamblePlanner(
                        project,
                        texts,
                        workspace.cache(),
                        language == Language.CUDA,
                        clang.major())))
        : Optional.empty();
  }
}
