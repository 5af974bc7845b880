package io.fatbin.cuda.driver.compile;

import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.driver.flags.Flag;
import io.fatbin.cuda.driver.flags.FlagFiles;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.clang.ClangCompiler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The settings, toolchain and paths for compiling one output, and the flags that they imply. */
public record CompilePlan(
    CompileContext context, Request request, Toolchain toolchain, OutputPaths paths) {
  /** Those that the standard headers and the toolkit's include. */
  private static final List<String> C_LIBRARY_HEADERS =
      List.of(
          ("alloca assert complex ctype endian errno features fenv float inttypes libintl limits"
                  + " locale math pthread sched setjmp signal stdarg stdbool stddef stdint stdio"
                  + " stdlib string strings syscall time uchar unistd wchar wctype")
              .split(" "));

  public Path directory() {
    return context.project().directory();
  }

  /** The compiler, for a backend that is chosen only when that is clang. */
  public ClangCompiler clang() {
    return (ClangCompiler) toolchain.compiler();
  }

  public Request.Compilation options() {
    return request.compilation();
  }

  /** Whether device code is left for a device link. */
  public boolean linksDeviceCode() {
    return request.pipeline().rdc() && request.pipeline().complete();
  }

  public Optional<String> cuid(Source source) {
    return Cuid.of(context.project(), request, source, context.round());
  }

  /** A source's compilation unit ID in hex digits, even where the settings ask for none. */
  public String cuidName(Source source) {
    return Cuid.asName(context.project(), request, source, context.round());
  }

  /** The flags for the project's header folders and the toolkit's. */
  public List<String> includeFlags() {
    List<String> flags = new ArrayList<>();
    for (Path folder : context.includeDirectories(request)) {
      boolean hides = hidesSystemHeader(folder);
      flags.addAll(hides ? List.of("-iquote", folder.toString()) : List.of("-I" + folder));
    }
    flags.addAll(toolchain.toolkit().includeFlags());
    return flags;
  }

  /**
   * Whether a source directory has a header that the C or C++ library would include in place of its
   * own. Nobody asked for that, unless the folder is in {@code includeDirectories}.
   */
  private boolean hidesSystemHeader(Path folder) {
    boolean unasked =
        (folder.equals(request.sources().directory())
                || request.sources().otherRoots().contains(folder))
            && !options().includeDirectories().contains(folder);
    for (String header : unasked ? C_LIBRARY_HEADERS : List.<String>of()) {
      if (directory().resolve(folder).resolve(header + ".h").toFile().exists()) {
        return true;
      }
    }
    return false;
  }

  /** The flag for a language's standard, if one is set. */
  public List<String> standardFlags(Language language) {
    String standard = language == Language.C ? options().cStandard() : options().standard();
    return standard == null ? List.of() : List.of("-std=" + standard);
  }

  /** The flags that the user wrote for a pass: a device pass if there is an arch. */
  public List<String> userFlags(@Nullable GpuArch arch) {
    List<String> flags = new ArrayList<>();
    for (String define : options().defines()) {
      flags.add("-D" + define);
    }
    flags.addAll(options().flags().compiler());
    flags.addAll(arch == null ? options().flags().host() : options().flags().device());
    if (arch != null) {
      flags.addAll(options().flags().arch().getOrDefault(arch, List.of()));
    }
    return flags;
  }

  /**
   * The flags for the host that may change a source's text, and so must be seen by its device
   * passes too. Defines and header folders in {@code hostArgs} are meant for the host alone.
   */
  public List<String> hostTextFlags() {
    return Flag.filter(
        options().flags().host(),
        flag ->
            flag.kind() == Flag.Kind.OTHER
                && flag.name().matches("-[fmO].*|-pthread")
                && !FlagFiles.askForSideFiles(flag.words()));
  }

  /** Keeps the checkout's place out of the output, if the user's flags bring it in. */
  public List<String> prefixMap(List<String> userFlags) {
    return String.join(" ", userFlags).contains(directory().toString())
        ? List.of("-ffile-prefix-map=" + directory() + "/=")
        : List.of();
  }

  /** Adds the job that assembles a CUDA source's PTX, and returns the cubin. */
  public Path assemble(Graph graph, CudaTools tools, Source source, GpuArch arch, Path ptx) {
    Path cubin = paths.device(source, arch, "cubin");
    return graph.output(tools.assemble(source.name(), arch, request.pipeline().rdc(), ptx, cubin));
  }
}
