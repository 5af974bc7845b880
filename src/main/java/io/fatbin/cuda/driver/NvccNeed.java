package io.fatbin.cuda.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.driver.clang.CudaTranslator;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.Context;
import io.fatbin.cuda.driver.compile.OutputPaths;
import io.fatbin.cuda.driver.flags.Translation;
import io.fatbin.cuda.driver.headers.ProjectHeaders;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.Stamp;
import io.fatbin.cuda.engine.WholeFile;
import io.fatbin.cuda.engine.Workspace;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds what in a module clang cannot compile, and nvcc can. The answer is kept until a file
 * changes.
 */
public final class NvccNeed {
  private static final String MANAGED = "__managed__";

  private final CompilePlan plan;
  private final List<Path> folders;
  private final Set<Path> seen = new LinkedHashSet<>();

  public NvccNeed(Project project, Output withClang, Imports imports, Workspace workspace) {
    Context context = new Context(project, imports, workspace, false);
    Request request = Translation.of(withClang.request(), false);
    plan =
        new CompilePlan(
            context, request, withClang.toolchain(), OutputPaths.of(project, request.name()));
    folders = List.copyOf(context.includeDirectories(request));
  }

  /** The reason, in words; empty if there is none. */
  public Optional<String> reason() throws IOException {
    Project project = plan.context().project();
    List<Source> sources =
        SourceScanner.scan(plan).stream().filter(source -> source.language().isForGpus()).toList();
    Path memo =
        project
            .stateDirectory()
            .resolve(new Digest().add(plan.request().name()).finish() + ".dialect");
    String question =
        new Digest()
            .add(plan.request().compiled())
            .addAll(folders)
            .addAll(sources.stream().map(Source::name).toList())
            .finish();
    List<String> known =
        Files.exists(memo)
            ? List.of(new String(Files.readAllBytes(memo), UTF_8).split("\0", -1))
            : List.of();
    if (known.size() > 2 && known.get(0).equals(proof(question, known.subList(2, known.size())))) {
      return Optional.of(known.get(1)).filter(text -> !text.isEmpty());
    }
    Optional<String> reason = sources.isEmpty() ? Optional.empty() : find(sources);
    List<String> files = seen.stream().map(Path::toString).toList();
    WholeFile.update(
        memo, proof(question, files) + "\0" + reason.orElse("") + "\0" + String.join("\0", files));
    return reason;
  }

  private String proof(String question, List<String> files) {
    return question + Stamp.describeExactly(files.stream().map(plan.directory()::resolve).toList());
  }

  private Optional<String> find(List<Source> sources) {
    for (Path folder : folders) {
      seen.add(folder.resolve("cuda.h"));
      Path own = plan.directory().resolve(folder).resolve("cuda.h");
      if (Files.exists(own) && !Files.exists(own.resolveSibling("cuda_runtime.h"))) {
        return Optional.of(
            folder.resolve("cuda.h") + " hides the toolkit's header of that name from clang");
      }
    }
    ProjectHeaders headers = new ProjectHeaders(plan.context().texts(), folders);
    // The word may stand in a comment or a branch that is not taken, so the preprocessor decides.
    Optional<Source> user =
        sources.stream()
            .filter(
                source ->
                    headers.closure(source.path(), seen).stream()
                        .anyMatch(headers::mentionsManaged))
            .filter(this::meetsManagedVariable)
            .findFirst();
    return user.map(source -> source.name() + " uses " + MANAGED);
  }

  /** Where clang refuses the module's very flags, the word alone decides. */
  private boolean meetsManagedVariable(Source source) {
    try {
      return Translators.of(plan, Language.CUDA) instanceof CudaTranslator clang
          && clang.meetsManagedVariable(source);
    } catch (BuildException refused) {
      return true;
    }
  }
}
