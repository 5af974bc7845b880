package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.headers.HeaderDiscovery;
import io.fatbin.cuda.driver.headers.Pass;
import io.fatbin.cuda.driver.headers.Preambles;
import io.fatbin.cuda.driver.headers.SearchPath;
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.engine.Stamp;
import io.fatbin.cuda.engine.Tool;
import io.fatbin.cuda.model.GpuArch;
import io.fatbin.cuda.model.GpuTarget;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.toolchain.Toolchain;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Clang's command lines for the sources of one output. */
final class ClangCommands {

  private final Context context;
  private final Request request;
  private final Toolchain toolchain;
  private final ClangFlags flags;
  private final Map<String, Pass> passes = new TreeMap<>();

  ClangCommands(Context context, Request request, Toolchain toolchain) {
    this.context = context;
    this.request = request;
    this.toolchain = toolchain;
    this.flags = new ClangFlags(context, request, toolchain);
  }

  Command device(Source source, GpuArch arch, Path ptx) {
    return compile(source, arch, List.of("-S"), List.of(), ptx);
  }

  /**
   * The host pass.
   *
   * @param embedded the source's fatbin, or with RDC its offload package
   */
  Command host(Source source, @Nullable Path embedded, boolean assemble, Path output) {
    List<String> more = new ArrayList<>(List.of(assemble ? "-c" : "-S"));
    if (embedded != null) {
      more.addAll(
          request.pipeline().rdc()
              ? List.of("-Xclang", "-fembed-offload-object=" + embedded)
              : List.of("-Xclang", "-fcuda-include-gpubinary", "-Xclang", embedded.toString()));
    }
    return compile(source, null, more, embedded == null ? List.of() : List.of(embedded), output);
  }

  /** The line that an editor needs to understand a source. */
  List<String> editorLine(Source source) {
    List<String> line = new ArrayList<>(List.of(toolchain.clang().tool().executable().toString()));
    line.addAll(flags.of(source.language(), null));
    line.addAll(List.of("-c", source.path().toString()));
    return line;
  }

  /** What the passes over these languages depend on, apart from the request. */
  String identity(Set<Language> languages) {
    Digest digest = new Digest();
    for (Language language : languages) {
      digest.add(pass(language, null).tool().identity());
      for (GpuTarget target :
          language == Language.CUDA ? toolchain.targets() : List.<GpuTarget>of()) {
        digest.add(pass(language, target.arch()).tool().identity());
      }
    }
    return digest.finish();
  }

  private Command compile(
      Source source, @Nullable GpuArch arch, List<String> more, List<Path> inputs, Path output) {
    Pass pass = pass(source.language(), arch);
    List<String> arguments = new ArrayList<>(more);
    if (source.language() == Language.CUDA) {
      // Clang 19's driver drops -cuid from a host-only compile, so it goes past the driver.
      Cuid.of(context.project(), request, source, context.session())
          .ifPresent(id -> arguments.addAll(List.of("-Xclang", "-cuid=" + id)));
    }
    Label label =
        new Label(
            "compile", source.name(), source.language() == Language.CUDA ? pass.variant() : "");
    Command command = pass.command(label, arguments, source.path(), inputs, output);
    Optional<Preambles> preambles =
        context.preambles(source.language(), pass(source.language(), null), toolchain.clang());
    return preambles.isPresent() && pass.preambles()
        ? command.withShortcut(preambles.get().shortcut(pass, source.path()))
        : command;
  }

  private Pass pass(Language language, @Nullable GpuArch arch) {
    String variant = arch == null ? Pass.HOST : arch.toString();
    Pass known = passes.get(language + variant);
    if (known != null) {
      return known;
    }
    List<String> passFlags = flags.of(language, arch);
    List<String> probe = new ArrayList<>(passFlags);
    probe.addAll(List.of("-S", "/dev/null", "-o", "-"));
    List<String> frontEnd =
        toolchain
            .dryRun(probe, "standard, cStandard, compilerArgs, hostArgs, deviceArgs and archArgs")
            .command();
    Tool clang = toolchain.clang().tool();
    List<Path> toolkit = new ArrayList<>(toolchain.toolkit().includeFolders());
    toolkit.add(toolchain.bridge().folder());
    SearchPath search = SearchPath.of(frontEnd, toolkit);
    String identity =
        new Digest()
            .add(clang.identity())
            .addAll(frontEnd)
            .add(Stamp.describe(List.of(toolchain.toolkit().libdevice())))
            .finish();
    Pass pass =
        new Pass(
            variant,
            new Tool(clang.executable(), identity, clang.environment()),
            passFlags,
            search,
            new HeaderDiscovery(
                search,
                context.texts(),
                flags.user(arch),
                clang.environment().containsKey("SOURCE_DATE_EPOCH")),
            frontEnd,
            Pass.allowsPreambles(frontEnd, flags.user(arch)));
    passes.put(language + variant, pass);
    return pass;
  }
}
