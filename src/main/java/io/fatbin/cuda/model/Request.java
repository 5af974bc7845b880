package io.fatbin.cuda.model;

import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.model.options.CuidPolicy;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.model.options.Embedded;
import io.fatbin.cuda.model.options.Emit;
import io.fatbin.cuda.model.options.Mode;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.model.options.Strip;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One binary to build, as the pom describes it. Relative paths start at the module's folder. */
public record Request(
    String name,
    Sources sources,
    ToolchainRequest toolchain,
    Pipeline pipeline,
    Compilation compilation,
    Linking linking,
    Publishing publishing,
    ThirdParty thirdParty) {
  public Request(
      String name,
      Sources sources,
      ToolchainRequest toolchain,
      Pipeline pipeline,
      Compilation compilation,
      Linking linking,
      Publishing publishing) {
    this(name, sources, toolchain, pipeline, compilation, linking, publishing, ThirdParty.NONE);
  }

  /** A text that is equal for requests that compile alike, however they link. */
  public String compiled() {
    return Keys.of(
        name, sources, toolchain, pipeline, compilation, publishing.classifier, thirdParty);
  }

  /** Whether its device code goes through a device link. */
  public boolean isRelocatable() {
    return pipeline.rdc || toolchain.openmp();
  }

  /** Whether both make the same file. */
  public boolean isSameOutput(Request other) {
    return name.equals(other.name) && linking.type == other.linking.type;
  }

  public Request with(Compilation other) {
    return new Request(name, sources, toolchain, pipeline, other, linking, publishing, thirdParty);
  }

  /** This request, with the flags and the folders of some third-party libraries. */
  public Request with(LibraryFlags flags) {
    Compilation options = compilation.plus(List.of(), flags.compiler());
    return new Request(
        name, sources, toolchain, pipeline, options, linking.plus(flags), publishing, thirdParty);
  }

  public Request with(ThirdParty other) {
    return new Request(name, sources, toolchain, pipeline, compilation, linking, publishing, other);
  }

  /** This request as it holds for the sources of a set. */
  public Request with(SourceSet set) {
    Path root = set.directory();
    Sources where =
        root == null
            ? sources
            : sources.seenFrom(root, set.includes(), set.excludes(), List.of(sources.directory));
    Compilation options = compilation.plus(set.defines(), set.compilerArgs());
    return new Request(name, where, toolchain, pipeline, options, linking, publishing, thirdParty);
  }

  /** This request for the host's side alone. */
  public Request hostOnly() {
    Pipeline host = pipeline.withMode(Mode.HOST_ONLY);
    return new Request(
        name, sources, toolchain, host, compilation, linking, publishing, thirdParty);
  }

  /** The request for tests of this output's code: its settings, for other sources. */
  public Request forTests(TestSettings settings, List<String> siblings) {
    // Flags for a library, such as a version script, would not suit a program.
    List<String> flags =
        linking.flags.stream()
            .filter(flag -> !flag.contains("-version-script") && !flag.contains("-soname"))
            .toList();
    List<String> libraries = Lists.concat(settings.libraries(), siblings, linking.libraries);
    List<Path> folders = linking.libraryDirectories;
    CudaRuntime runtime =
        linking.runtime == CudaRuntime.NONE ? CudaRuntime.STATIC : linking.runtime;
    Linking program =
        new Linking(
            OutputType.EXECUTABLE,
            libraries,
            folders,
            runtime,
            false,
            flags,
            "",
            Strip.NONE,
            linking.wholeArchives);
    Sources tests =
        sources.seenFrom(
            settings.directory(), settings.includes(), settings.excludes(), sources.roots());
    // The tests' packages are installed with the module's, so that both get one version of each.
    List<String> packages =
        settings.packages().isEmpty()
            ? List.of()
            : Lists.concat(thirdParty.packages(), settings.packages());
    Compilation options = compilation.plus(List.of(), settings.compilerArgs());
    return new Request(
        name,
        tests,
        toolchain,
        pipeline,
        options,
        program,
        publishing,
        new ThirdParty(packages, List.of()));
  }

  /**
   * Where the sources are.
   *
   * @param otherRoots source roots that are not compiled here, but searched for headers: for tests,
   *     those of the code that they test
   */
  public record Sources(
      Path directory,
      List<String> includes,
      List<String> excludes,
      List<SourceSet> sets,
      List<Path> otherRoots,
      List<Path> publicHeaders,
      @Nullable Templates templates) {
    public Sources(Path directory, List<String> includes, List<String> excludes) {
      this(
          directory,
          includes,
          excludes,
          List.of(),
          List.of(),
          List.of(Project.PUBLIC_HEADERS),
          null);
    }

    /** The source directory, and those of the sets. */
    public List<Path> roots() {
      List<Path> roots = new ArrayList<>(List.of(directory));
      sets.stream().map(SourceSet::directory).filter(Objects::nonNull).forEach(roots::add);
      return roots;
    }

    /** Other sources, which see the headers of these. */
    private Sources seenFrom(
        Path root, List<String> patterns, List<String> without, List<Path> seen) {
      return new Sources(
          root,
          patterns,
          without,
          List.of(),
          Lists.concat(generated(), seen, otherRoots),
          publicHeaders,
          null);
    }

    /** The folders in which these sources find their module's headers. */
    public List<Path> headerFolders() {
      return Lists.concat(List.of(directory), publicHeaders, generated(), otherRoots);
    }

    /**
     * The folders of what the templates become, if there are any: without the prefix, and with it.
     */
    public List<Path> generated() {
      return templates == null
          ? List.of()
          : Stream.of(templates.output, templates.output.resolve(templates.prefix))
              .distinct()
              .toList();
    }
  }

  /**
   * A folder of templates, and the folder of the files that are made from them.
   *
   * @param prefix the subfolder of the output in which those lie, with its closing slash; or empty
   */
  public record Templates(Path directory, Path output, String prefix) {}

  /** The settings that shape the graph. */
  public record Pipeline(
      Mode mode, Emit emit, boolean rdc, boolean lto, CuidPolicy cuid, boolean launchCheck) {
    /** Whether the result is a binary with its kernels, and so fit to publish. */
    public boolean complete() {
      return mode == Mode.FULL && emit == Emit.BINARY;
    }

    private Pipeline withMode(Mode other) {
      return new Pipeline(other, emit, rdc, lto, cuid, launchCheck);
    }

    public boolean links() {
      return mode != Mode.DEVICE_ONLY && emit == Emit.BINARY;
    }
  }

  /** The settings that reach the compiler. */
  public record Compilation(
      List<Path> includeDirectories,
      List<String> defines,
      String standard,
      @Nullable String cStandard,
      String optimization,
      DebugInfo debug,
      boolean fastMath,
      Flags flags) {
    /** These settings, with more flags, and with defines that replace those of their names. */
    public Compilation plus(List<String> moreDefines, List<String> compilerArgs) {
      List<String> all = new ArrayList<>(defines);
      for (String define : moreDefines) {
        all.removeIf(old -> old.split("[=(]")[0].equals(define.split("[=(]")[0]));
        all.add(define);
      }
      Flags more = flags.withCompiler(Lists.concat(flags.compiler, compilerArgs), flags.host);
      return new Compilation(
          includeDirectories, all, standard, cStandard, optimization, debug, fastMath, more);
    }

    /** These settings, without some of the flags that reach the host's pass. */
    public Compilation without(List<String> unwanted) {
      Flags left =
          flags.withCompiler(
              flags.compiler.stream().filter(flag -> !unwanted.contains(flag)).toList(),
              flags.host.stream().filter(flag -> !unwanted.contains(flag)).toList());
      return new Compilation(
          includeDirectories, defines, standard, cStandard, optimization, debug, fastMath, left);
    }

    /** These settings, with more flags for ptxas. */
    public Compilation withPtxasFlags(List<String> more) {
      Flags all = flags.withPtxas(more);
      return new Compilation(
          includeDirectories, defines, standard, cStandard, optimization, debug, fastMath, all);
    }
  }

  /**
   * The user's own flags for each compiling tool.
   *
   * @param cuda what flags that were written for nvcc have become, for CUDA sources alone
   */
  public record Flags(
      List<String> compiler,
      List<String> cuda,
      List<String> host,
      List<String> device,
      SortedMap<GpuArch, List<String>> arch,
      List<String> ptxas,
      List<String> fatbinary) {
    /** Those that the host's passes get. */
    public List<String> forHost() {
      return Lists.concat(compiler, host);
    }

    private Flags withCompiler(List<String> forAll, List<String> forHost) {
      return new Flags(forAll, cuda, forHost, device, arch, ptxas, fatbinary);
    }

    private Flags withPtxas(List<String> more) {
      return new Flags(compiler, cuda, host, device, arch, Lists.concat(more, ptxas), fatbinary);
    }
  }

  /** The settings that reach the linker. */
  public record Linking(
      OutputType type,
      List<String> libraries,
      List<Path> libraryDirectories,
      CudaRuntime runtime,
      boolean deviceLink,
      List<String> flags,
      String soVersion,
      Strip strip,
      List<String> wholeArchives) {
    public Linking(
        OutputType type,
        List<String> libraries,
        List<Path> libraryDirectories,
        CudaRuntime runtime,
        boolean deviceLink,
        List<String> flags) {
      this(
          type,
          libraries,
          libraryDirectories,
          runtime,
          deviceLink,
          flags,
          "",
          Strip.NONE,
          List.of());
    }

    /** Whether there is a file of debug information. An archive's objects must keep theirs. */
    public boolean strips() {
      return strip != Strip.NONE && type != OutputType.STATIC;
    }

    private Linking plus(LibraryFlags more) {
      return new Linking(
          type,
          Lists.concat(libraries, more.libraries()),
          Lists.concat(libraryDirectories, more.folders()),
          runtime,
          deviceLink,
          Lists.concat(flags, more.linker()),
          soVersion,
          strip,
          wholeArchives);
    }

    /** A library's name as the linker's {@code -l} takes it, from any usual way to write it. */
    public static String libraryName(String text) {
      return text.replaceFirst("^-l", "")
          .replaceFirst("^lib(.+)\\.so$", "$1")
          .replaceFirst("^lib.+\\.(a|so[.\\d]+)$", ":$0");
    }
  }

  /**
   * How the output gets into a jar or a repository.
   *
   * @param libraries further shared libraries to embed
   * @param prebuilt the folder of libraries that were built elsewhere, if there is one
   */
  public record Publishing(
      Set<Embedded> embed,
      String embedPath,
      List<String> libraries,
      boolean jniCheck,
      String classifier,
      @Nullable Path prebuilt) {
    public static final Publishing NONE = new Publishing(Set.of(), "", List.of(), false, "", null);
  }
}
