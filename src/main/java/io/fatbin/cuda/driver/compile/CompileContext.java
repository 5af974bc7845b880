package io.fatbin.cuda.driver.compile;

import io.fatbin.cuda.driver.includes.HeaderDependencies;
import io.fatbin.cuda.driver.includes.HeaderSearchPath;
import io.fatbin.cuda.driver.includes.ScannedFiles;
import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.process.Tool;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** What a module's compiles share during one goal: project, imports, cache and scanned files. */
public final class CompileContext {
  private final Project project;
  private final Imports imports;
  private final LocalCache cache;
  private final String round;
  private final String version;
  private final ScannedFiles texts;

  public CompileContext(
      Project project, Imports imports, LocalCache cache, String round, String version) {
    this.version = version;
    this.project = project;
    this.imports = imports;
    this.cache = cache;
    this.round = round;
    this.texts = new ScannedFiles(project.directory());
  }

  public LocalCache cache() {
    return cache;
  }

  /** Bytes that follow from a key and from the plugin's own code, and are costly to make. */
  public byte[] remember(String key, Supplier<byte[]> maker) {
    return cache.remember(version + " " + key, maker);
  }

  public Imports imports() {
    return imports;
  }

  /** The folders in which an output's sources find the project's headers. */
  public Set<Path> includeDirectories(Request request) {
    Set<Path> folders = new LinkedHashSet<>(request.sources().headerFolders());
    folders.addAll(request.compilation().includeDirectories());
    folders.addAll(imports.includeDirectories());
    return folders;
  }

  public Project project() {
    return project;
  }

  /** The ID of this build: a random text that all goals of one build share. */
  public String round() {
    return round;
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
    String text = tool.identity() + String.join("\0", frontEnd) + Fingerprint.ofInstalled(parts);
    String identity = new Digest().add(cache.portable(text)).finish();
    Tool exact = new Tool(tool.executable(), identity, tool.environment());
    boolean clockFixed = tool.environment().containsKey("SOURCE_DATE_EPOCH");
    HeaderDependencies headers = new HeaderDependencies(search, texts, userFlags, clockFixed);
    return new CompilerPass(variant, exact, flags, search, headers, frontEnd, allowsPreambles);
  }
}
