package io.fatbin.cuda.mojo;

import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.CompilerChoice;
import io.fatbin.cuda.model.Compression;
import io.fatbin.cuda.model.CudaRuntime;
import io.fatbin.cuda.model.CuidPolicy;
import io.fatbin.cuda.model.DebugInfo;
import io.fatbin.cuda.model.Embedded;
import io.fatbin.cuda.model.Emit;
import io.fatbin.cuda.model.Mode;
import io.fatbin.cuda.model.OutputType;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Settings;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.Words;
import io.fatbin.cuda.toolchain.Folders;
import io.fatbin.cuda.toolchain.Machine;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.model.ToolchainModel;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/** Turns a mojo's parameters into the values that the rest of the plugin works with. */
final class RequestReader {
  private final CudaParameters given;
  private final Path basedir;

  RequestReader(CudaParameters given) {
    this.given = given;
    this.basedir = given.project.getBasedir().toPath().toAbsolutePath();
  }

  Project project() {
    return new Project(
        given.project.getGroupId() + ":" + given.project.getArtifactId(),
        Folders.real(basedir),
        path("the build directory", given.project.getBuild().getDirectory()));
  }

  boolean skip() {
    return ParameterValues.flag("skip", given.skip, false);
  }

  Settings settings() {
    String userCache =
        Machine.current()
            .variable("XDG_CACHE_HOME")
            .filter(folder -> folder.startsWith("/"))
            .orElse("~/.cache");
    return new Settings(
        ParameterValues.count("jobs", given.jobs, Runtime.getRuntime().availableProcessors()),
        absolute(
                "cacheDirectory",
                ParameterValues.text("cacheDirectory", given.cacheDirectory, userCache))
            .normalize(),
        ParameterValues.size("cacheSize", given.cacheSize, "10 GB"),
        ParameterValues.flag("cache", given.cache, true),
        ParameterValues.flag("preambles", given.preambles, true),
        ParameterValues.flag("verbose", given.verbose, false),
        ParameterValues.flag("explain", given.explain, false));
  }

  Request request() {
    String name =
        ParameterValues.text("outputName", given.outputName, given.project.getArtifactId());
    if (name.contains("/") || name.startsWith(".")) {
      throw Words.badValue("outputName", name, "a file name, without a folder or a leading dot");
    }
    Request.Publishing publishing = publishing();
    return new Request(
        name,
        sources(),
        toolchain(),
        pipeline(publishing),
        compilation(arguments()),
        linking(arguments()),
        publishing);
  }

  ArgumentLists arguments() {
    return new ArgumentLists(
        new PluginParameterExpressionEvaluator(given.session, given.execution));
  }

  private Request.Publishing publishing() {
    Set<Embedded> kinds = new TreeSet<>();
    for (String word :
        String.join(" ", ParameterValues.list("embed", given.embed)).split("[\\s;]+")) {
      kinds.add(ParameterValues.choice("embed", word, Embedded.LIBRARY));
    }
    return new Request.Publishing(
        kinds,
        ParameterValues.text("embedPath", given.embedPath, "META-INF/native/{os}-{arch}"),
        libraries("embedLibraries", given.embedLibraries).stream()
            .map(name -> name.replaceFirst("^:|.*/", ""))
            .toList(),
        ParameterValues.flag("jniCheck", given.jniCheck, true),
        ParameterValues.text("classifier", given.classifier, ""));
  }

  private Request.Sources sources() {
    return new Request.Sources(
        path(
            "sourceDirectory",
            ParameterValues.text("sourceDirectory", given.sourceDirectory, "src/main/cuda")),
        ParameterValues.list("includes", given.includes),
        ParameterValues.list("excludes", given.excludes));
  }

  private ToolchainRequest toolchain() {
    List<Path> registered = new ArrayList<>();
    for (ToolchainModel entry :
        given.session.getRequest().getToolchains().getOrDefault("cuda", List.of())) {
      Xpp3Dom home =
          entry.getConfiguration() instanceof Xpp3Dom dom ? dom.getChild("cudaPath") : null;
      registered.add(
          Optional.ofNullable(folder("toolchains.xml", home == null ? null : home.getValue()))
              .orElseThrow(
                  () ->
                      new BuildException(
                          "An entry of type cuda in toolchains.xml has no <cudaPath> in its"
                              + " <configuration>.")));
    }
    String triple =
        ParameterValues.text("targetTriple", given.targetTriple, "")
            .toLowerCase(Locale.ROOT)
            .replaceFirst("^ppc64le-", "powerpc64le-")
            .replaceFirst("^arm64-(?!apple)", "aarch64-")
            // The vendor does not matter, but a GCC is found only without it.
            .replaceFirst("^(\\w+)-\\w+-linux", "$1-linux");
    if (!triple.matches(
        "|(x86_64|aarch64|powerpc64le)-(\\w+-)?linux(-gnu)?|(x86_64|arm64)-apple-[\\w.]+")) {
      throw Words.badValue(
          "targetTriple",
          triple,
          "aarch64-linux-gnu, powerpc64le-linux-gnu, x86_64-linux-gnu or x86_64-apple-macosx");
    }
    return new ToolchainRequest(
        ParameterValues.choice("compiler", given.compiler, CompilerChoice.AUTO),
        new ToolchainRequest.Kit(
            folder("cudaPath", given.cudaPath),
            ParameterValues.version("cudaVersion", given.cudaVersion, 2),
            registered,
            List.of(),
            true,
            folder("rocmPath", given.rocmPath)),
        program("clangPath", given.clangPath),
        ParameterValues.version("clangVersion", given.clangVersion, 3),
        new ToolchainRequest.Host(
            program("hostCompiler", given.hostCompiler),
            triple,
            folder("sysroot", given.sysroot),
            ParameterValues.version("glibcVersion", given.glibcVersion, 2)),
        String.join(",", ParameterValues.list("gpuArchs", given.gpuArchs)),
        ParameterValues.flag("openmp", given.openmp, false));
  }

  private @Nullable Path folder(String parameter, @Nullable String value) {
    return ParameterValues.optional(parameter, value)
        .map(text -> absolute(parameter, text))
        .orElse(null);
  }

  private Request.Pipeline pipeline(Request.Publishing publishing) {
    boolean lto = ParameterValues.flag("lto", given.lto, false);
    return new Request.Pipeline(
        ParameterValues.choice(
            "mode",
            given.mode,
            publishing.embed().contains(Embedded.LIBRARY) ? Mode.FULL : Mode.DEVICE_ONLY),
        ParameterValues.choice("emit", given.emit, Emit.BINARY),
        lto || ParameterValues.flag("rdc", given.rdc, false),
        lto,
        CuidPolicy.parse(ParameterValues.text("cuid", given.cuid, "hash")),
        ParameterValues.flag("launchCheck", given.launchCheck, true));
  }

  private Request.Compilation compilation(ArgumentLists arguments) {
    return new Request.Compilation(
        paths("includeDirectories", given.includeDirectories),
        arguments.defines(given.defines),
        ParameterValues.standard(
            "standard", ParameterValues.text("standard", given.standard, "c++17"), "c++"),
        ParameterValues.optional("cStandard", given.cStandard)
            .map(text -> ParameterValues.standard("cStandard", text, "c"))
            .orElse(null),
        ParameterValues.optimization(given.optimization),
        ParameterValues.choice("debug", given.debug, DebugInfo.NONE),
        ParameterValues.flag("fastMath", given.fastMath, false),
        new Request.Flags(
            arguments.read("compilerArgs", given.compilerArgs),
            List.of(),
            arguments.read("hostArgs", given.hostArgs),
            arguments.read("deviceArgs", given.deviceArgs),
            arguments.byArch(given.archArgs),
            arguments.read("ptxasArgs", given.ptxasArgs),
            ParameterValues.choice("compress", given.compress, Compression.DEFAULT)
                .fatbinaryFlags()));
  }

  List<String> libraries(String parameter, @Nullable List<@Nullable String> values) {
    List<String> libraries = new ArrayList<>();
    for (String item : ParameterValues.list(parameter, values)) {
      if (item.contains("/")) {
        Path file = path(parameter, item);
        libraries.add(file.getParent() == null ? "./" + file : file.toString());
      } else {
        for (String name : item.split("[\\s;]+")) {
          libraries.add(Request.Linking.libraryName(name));
        }
      }
    }
    return libraries;
  }

  private Request.Linking linking(ArgumentLists arguments) {
    OutputType usual =
        "jar".equals(given.project.getPackaging()) ? OutputType.SHARED : OutputType.EXECUTABLE;
    return new Request.Linking(
        ParameterValues.choice("outputType", given.outputType, usual),
        libraries("libraries", given.libraries),
        paths("libraryDirectories", given.libraryDirectories),
        ParameterValues.choice("cudaRuntime", given.cudaRuntime, CudaRuntime.STATIC),
        ParameterValues.flag("deviceLink", given.deviceLink, false),
        arguments.read("linkerArgs", given.linkerArgs));
  }

  /** A path if it has a slash, else a name to seek on PATH. */
  private @Nullable String program(String parameter, @Nullable String value) {
    return ParameterValues.optional(parameter, value)
        .map(text -> text.contains("/") ? absolute(parameter, text).toString() : text)
        .orElse(null);
  }

  private List<Path> paths(String parameter, @Nullable List<@Nullable String> values) {
    List<Path> paths = new ArrayList<>();
    for (String text : ParameterValues.list(parameter, values)) {
      paths.add(path(parameter, text));
    }
    return paths;
  }

  /**
   * A path that moves with the checkout becomes relative, so that the checkout's place is in no
   * result.
   */
  Path path(String parameter, String text) {
    Path path = absolute(parameter, text);
    File top = given.session.getRequest().getMultiModuleProjectDirectory();
    if (!path.startsWith(basedir) && !inCheckout(path, top) && !inCheckout(path, topOfParents())) {
      return path.normalize();
    }
    Path relative =
        Folders.real(basedir)
            .relativize(
                path.startsWith(basedir)
                    ? Folders.real(basedir)
                        .resolve(basedir.relativize(path.normalize()))
                        .normalize()
                    : Folders.real(path));
    return relative.toString().isEmpty() ? Path.of(".") : relative;
  }

  private boolean inCheckout(Path path, @Nullable File top) {
    return top != null
        && top.getParentFile() != null
        && basedir.startsWith(top.toPath())
        && path.startsWith(top.toPath());
  }

  /** The folder of the outermost parent pom that lies on disk around this module. */
  private File topOfParents() {
    MavenProject top = given.project;
    while (top.getParent() != null && top.getParent().getBasedir() != null) {
      top = top.getParent();
    }
    return top.getBasedir();
  }

  private Path absolute(String parameter, String text) {
    try {
      return basedir.resolve(
          text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
    } catch (InvalidPathException e) {
      throw new BuildException(
          parameter
              + " is '"
              + text
              + "', which is no path in this locale. Run Maven with LC_ALL=C.UTF-8.",
          e);
    }
  }
}
