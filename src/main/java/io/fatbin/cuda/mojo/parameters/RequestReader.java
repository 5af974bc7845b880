package io.fatbin.cuda.mojo.parameters;

import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.ThirdParty;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.options.CompilerChoice;
import io.fatbin.cuda.model.options.Compression;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.model.options.CuidPolicy;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.model.options.Embedded;
import io.fatbin.cuda.model.options.Emit;
import io.fatbin.cuda.model.options.Mode;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.model.options.Strip;
import io.fatbin.cuda.support.BuildException;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.model.ToolchainModel;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/** Turns a mojo's parameters into the values that the rest of the plugin works with. */
public final class RequestReader {
  private final CudaParameters given;
  private final Path basedir;
  private final ParameterValues values;

  public RequestReader(CudaParameters given) {
    this.given = given;
    this.values = given.values();
    this.basedir = given.project.getBasedir().toPath().toAbsolutePath();
  }

  public Project project() {
    return new Project(
        given.project.getGroupId() + ":" + given.project.getArtifactId(),
        Folders.real(basedir),
        path("the build directory", given.project.getBuild().getDirectory()));
  }

  public boolean skip() {
    return values.flag("skip", given.skip);
  }

  public Request request() {
    String name =
        ParameterValues.text("outputName", given.outputName, given.project.getArtifactId());
    if (name.contains("/") || name.startsWith(".")) {
      throw BuildException.badValue(
          "outputName", name, "a file name, without a folder or a leading dot");
    }
    Request.Publishing publishing = publishing();
    return new Request(
        name,
        sources(),
        toolchain(),
        pipeline(publishing),
        compilation(arguments()),
        linking(arguments()),
        publishing,
        new ThirdParty(
            ParameterValues.packages("packages", given.packages),
            ParameterValues.withVersions("pkgConfig", given.pkgConfig).stream()
                .map(module -> module.replaceFirst("\\s*([<>!=]+)\\s*", " $1 "))
                .toList()));
  }

  public ArgumentLists arguments() {
    return new ArgumentLists(
        new PluginParameterExpressionEvaluator(given.session, given.execution));
  }

  private Request.Publishing publishing() {
    Set<Embedded> kinds = new TreeSet<>();
    for (String word :
        String.join(" ", ParameterValues.list("embed", given.embed)).split("[\\s;]+")) {
      kinds.add(values.choice("embed", word, Embedded.class));
    }
    return new Request.Publishing(
        kinds,
        values.text("embedPath", given.embedPath),
        libraries("embedLibraries", given.embedLibraries).stream()
            .map(name -> name.replaceFirst("^:|.*/", ""))
            .toList(),
        values.flag("jniCheck", given.jniCheck),
        values.text("classifier", given.classifier),
        optionalFolder("prebuiltDirectory", given.prebuiltDirectory));
  }

  private Request.Sources sources() {
    List<Path> published = paths("publicHeaderDirectories", given.publicHeaderDirectories);
    return new Request.Sources(
        sourceDirectory(),
        ParameterValues.list("includes", given.includes),
        ParameterValues.list("excludes", given.excludes),
        new SourceSetReader(this, arguments()).read(given.sourceSets),
        List.of(),
        published.isEmpty() ? List.of(Project.PUBLIC_HEADERS) : published,
        templates());
  }

  private Request.@Nullable Templates templates() {
    Path folder = optionalFolder("templateDirectory", given.templateDirectory);
    if (folder == null) {
      return null;
    }
    String prefix =
        values
            .text("templatePrefix", given.templatePrefix)
            .replace('\\', '/')
            .replaceAll("^/+|/+$", "");
    if (("/" + prefix).contains("/.")) {
      throw BuildException.badValue(
          "templatePrefix", prefix, "a folder as an include names it, such as mylib");
    }
    String hash =
        folder.equals(usual("templateDirectory")) && prefix.isEmpty()
            ? ""
            : "-" + new Digest().add(folder.toString()).add(prefix).finish().substring(0, 8);
    return new Request.Templates(
        folder,
        project().outputDirectory().resolve("generated" + hash),
        prefix.isEmpty() ? "" : prefix + "/");
  }

  /** Null if the parameter has its default, and that folder is missing. */
  private @Nullable Path optionalFolder(String parameter, @Nullable String value) {
    Path folder = path(parameter, values.text(parameter, value));
    return !folder.equals(usual(parameter)) || basedir.resolve(folder).toFile().exists()
        ? folder
        : null;
  }

  private Path usual(String parameter) {
    return Path.of(values.text(parameter, null));
  }

  public Path sourceDirectory() {
    return path("sourceDirectory", values.text("sourceDirectory", given.sourceDirectory));
  }

  private ToolchainRequest toolchain() {
    List<Path> registered = new ArrayList<>();
    for (ToolchainModel entry :
        given.session.getRequest().getToolchains().getOrDefault("cuda", List.of())) {
      Xpp3Dom home =
          entry.getConfiguration() instanceof Xpp3Dom dom ? dom.getChild("cudaPath") : null;
      Path cudaPath = folder("toolchains.xml", home == null ? null : home.getValue());
      if (cudaPath == null) {
        throw new BuildException(
            "An entry of type cuda in toolchains.xml has no <cudaPath> in its <configuration>.");
      }
      registered.add(cudaPath);
    }
    String triple =
        values
            .text("targetTriple", given.targetTriple)
            .toLowerCase(Locale.ROOT)
            .replaceFirst("^ppc64le-", "powerpc64le-")
            .replaceFirst("^arm64-(?!apple)", "aarch64-")
            // The vendor does not matter, but a GCC is found only without it.
            .replaceFirst("^(\\w+)-\\w+-linux", "$1-linux");
    if (!triple.matches(
        "|(x86_64|aarch64|powerpc64le)-(\\w+-)?linux(-gnu)?|(x86_64|arm64)-apple-[\\w.]+")) {
      throw BuildException.badValue(
          "targetTriple",
          triple,
          "aarch64-linux-gnu, powerpc64le-linux-gnu, x86_64-linux-gnu or x86_64-apple-macosx");
    }
    return new ToolchainRequest(
        values.choice("compiler", given.compiler, CompilerChoice.class),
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
        values.flag("openmp", given.openmp));
  }

  private @Nullable Path folder(String parameter, @Nullable String value) {
    return ParameterValues.optional(parameter, value)
        .map(text -> absolute(parameter, text))
        .orElse(null);
  }

  private Request.Pipeline pipeline(Request.Publishing publishing) {
    boolean lto = values.flag("lto", given.lto);
    String usual = publishing.embed().contains(Embedded.LIBRARY) ? "full" : "device-only";
    return new Request.Pipeline(
        values.choice("mode", ParameterValues.text("mode", given.mode, usual), Mode.class),
        values.choice("emit", given.emit, Emit.class),
        lto || values.flag("rdc", given.rdc),
        lto,
        CuidPolicy.parse(values.text("cuid", given.cuid)),
        values.flag("launchCheck", given.launchCheck));
  }

  private Request.Compilation compilation(ArgumentLists arguments) {
    return new Request.Compilation(
        paths("includeDirectories", given.includeDirectories),
        arguments.defines(given.defines),
        ParameterValues.standard("standard", values.text("standard", given.standard), "c++"),
        ParameterValues.optional("cStandard", given.cStandard)
            .map(text -> ParameterValues.standard("cStandard", text, "c"))
            .orElse(null),
        values.optimization(given.optimization),
        values.choice("debug", given.debug, DebugInfo.class),
        values.flag("fastMath", given.fastMath),
        new Request.Flags(
            arguments.read("compilerArgs", given.compilerArgs),
            List.of(),
            arguments.read("hostArgs", given.hostArgs),
            arguments.read("deviceArgs", given.deviceArgs),
            arguments.byArch(given.archArgs),
            arguments.read("ptxasArgs", given.ptxasArgs),
            values.choice("compress", given.compress, Compression.class).fatbinaryFlags()));
  }

  public List<String> libraries(String parameter, @Nullable List<@Nullable String> items) {
    List<String> libraries = new ArrayList<>();
    for (String item : ParameterValues.list(parameter, items)) {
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
    String usual = "jar".equals(given.project.getPackaging()) ? "shared" : "executable";
    String type = ParameterValues.text("outputType", given.outputType, usual);
    return new Request.Linking(
        values.choice("outputType", type, OutputType.class),
        libraries("libraries", given.libraries),
        paths("libraryDirectories", given.libraryDirectories),
        values.choice("cudaRuntime", given.cudaRuntime, CudaRuntime.class),
        values.flag("deviceLink", given.deviceLink),
        arguments.read("linkerArgs", given.linkerArgs),
        ParameterValues.version("soVersion", given.soVersion, 4),
        values.choice("strip", given.strip, Strip.class),
        libraries("wholeArchives", given.wholeArchives));
  }

  /** A path if it has a slash, else a name to seek on PATH. */
  private @Nullable String program(String parameter, @Nullable String value) {
    return ParameterValues.optional(parameter, value)
        .map(text -> text.contains("/") ? absolute(parameter, text).toString() : text)
        .orElse(null);
  }

  private List<Path> paths(String parameter, @Nullable List<@Nullable String> items) {
    List<Path> paths = new ArrayList<>();
    for (String text : ParameterValues.list(parameter, items)) {
      paths.add(path(parameter, text));
    }
    return paths;
  }

  /** A path inside the checkout becomes relative, so that no result names the checkout's place. */
  public Path path(String parameter, String text) {
    Path path = absolute(parameter, text);
    File top = given.session.getRequest().getMultiModuleProjectDirectory();
    if (!path.startsWith(basedir) && !inCheckout(path, top) && !inCheckout(path, topOfParents())) {
      return path.normalize();
    }
    Path base = Folders.real(basedir);
    Path real =
        path.startsWith(basedir)
            ? base.resolve(basedir.relativize(path.normalize())).normalize()
            : Folders.real(path);
    Path relative = base.relativize(real);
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

  Path absolute(String parameter, String text) {
    try {
      return basedir.resolve(
          text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
    } catch (InvalidPathException e) {
      String format = "%s is '%s', which is no path in this locale. Run Maven with LC_ALL=C.UTF-8.";
      throw new BuildException(e, format, parameter, text);
    }
  }
}
