package io.fatbin.cuda.driver.link.inputs;

import io.fatbin.cuda.binary.Dynamic;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Resolves library names to files: in the build, then libraryDirectories, then the toolkit. */
public final class LibraryResolver {
  private final LinkPlan plan;
  private final Toolkit toolkit;
  private final Predicate<Path> exists;
  private final List<Path> folders = new ArrayList<>();
  private final List<Path> systemFolders;
  private final List<String> arguments = new ArrayList<>();
  private final List<JavaTask> copies = new ArrayList<>();
  private final Set<Path> namedFolders = new LinkedHashSet<>();
  private final Set<Path> stubFolders = new LinkedHashSet<>();
  private final RunPathEntries runPath;

  /**
   * Resolves a plan's libraries and its CUDA runtime.
   *
   * @param systemFolders where the linker and the loader look without being told
   */
  public LibraryResolver(LinkPlan plan, List<Path> systemFolders, Predicate<Path> exists) {
    this.plan = plan;
    this.toolkit = plan.toolchain().toolkit();
    this.systemFolders = systemFolders;
    this.exists = exists;
    this.runPath = new RunPathEntries(plan);
    folders.addAll(plan.request().linking().libraryDirectories());
    Set<String> names = withRequirements(plan.request(), toolkit, plan.libraries());
    for (BuiltLibrary library : ofBuild(plan)) {
      folders.addAll(library.folders());
    }
    folders.addAll(toolkit.libraryFolders());
    List<String> whole = wholeArchives(plan.request(), plan.libraries());
    for (String name : names) {
      if (whole.contains(name)) {
        addWhole(name);
      } else {
        add(name);
      }
    }
  }

  /** The libraries of the build that the link uses. */
  public static List<BuiltLibrary> ofBuild(LinkPlan plan) {
    return ofBuild(plan.request(), plan.toolchain().toolkit(), plan.libraries());
  }

  /** Those of the build's libraries that a request's link uses. */
  public static List<BuiltLibrary> ofBuild(
      Request request, Toolkit toolkit, Map<String, BuiltLibrary> all) {
    return withRequirements(request, toolkit, all).stream()
        .map(all::get)
        .filter(Objects::nonNull)
        .toList();
  }

  /** The named libraries and the dependencies', each followed by those that it needs. */
  private static Set<String> withRequirements(
      Request request, Toolkit toolkit, Map<String, BuiltLibrary> all) {
    Set<String> names = new LinkedHashSet<>();
    request.linking().libraries().forEach(name -> collect(toolkit, all, name, names));
    wholeArchives(request, all).forEach(name -> collect(toolkit, all, name, names));
    for (Map.Entry<String, BuiltLibrary> library : all.entrySet()) {
      if (library.getValue().imported()) {
        collect(toolkit, all, library.getKey(), names);
      }
    }
    return names;
  }

  /** The libraries to link whole. A dependency stands for its libraries. */
  private static List<String> wholeArchives(Request request, Map<String, BuiltLibrary> all) {
    List<String> names = new ArrayList<>();
    for (String name : request.linking().wholeArchives()) {
      List<String> ofDependency =
          all.entrySet().stream()
              .filter(library -> library.getValue().isFrom(name))
              .map(Map.Entry::getKey)
              .toList();
      names.addAll(ofDependency.isEmpty() ? List.of(name) : ofDependency);
    }
    return names;
  }

  private static void collect(
      Toolkit toolkit, Map<String, BuiltLibrary> all, String name, Set<String> names) {
    BuiltLibrary library = all.get(name);
    if (names.add(name) && library != null) {
      for (String needed : library.requirements()) {
        // What else a dependency's shared library needs is inside it, or where it runs.
        if (!library.imported() || !library.shared() || isOfToolkit(toolkit, needed)) {
          collect(toolkit, all, needed, names);
        }
      }
    }
  }

  private static boolean isOfToolkit(Toolkit toolkit, String name) {
    String files = LibrarySearch.sharedFiles(name);
    return Lists.concat(toolkit.libraryFolders(), toolkit.stubFolders()).stream()
        .anyMatch(folder -> !Folders.newestFirst(folder, files).isEmpty());
  }

  /** The libraries as the linker takes them: as a group, so that any may need any other. */
  public List<String> arguments() {
    List<String> group = new ArrayList<>(arguments);
    if (group.size() > 1 && !plan.toolchain().platform().isApple()) {
      group.addFirst("-Wl,--start-group");
      group.add("-Wl,--end-group");
    }
    return group;
  }

  /** The runtimes as the linker takes them, after everything that uses them. */
  public List<String> runtime() {
    List<String> runtime = new ArrayList<>();
    OpenMpRuntime.libraries(plan).forEach(library -> runtime.add(argument(library)));
    CudaRuntime kind = plan.request().linking().runtime();
    if (kind == CudaRuntime.NONE) {
      return runtime;
    }
    boolean shared = toolkit.vendor().linksRuntimeShared(kind);
    String name = toolkit.vendor().runtimeLibrary();
    String file = "lib" + name + (shared ? sharedSuffix() : "_static.a");
    Optional<Path> library =
        shared ? find(name, toolkit.libraryFolders(), List.of()) : toolkit.library(file);
    runtime.add(
        argument(library.orElseThrow(() -> missingRuntime(file, shared ? "static" : "shared"))));
    if (!shared && !plan.toolchain().platform().isApple()) {
      Collections.addAll(runtime, "-ldl", "-lrt", "-lpthread");
    }
    return runtime;
  }

  private String sharedSuffix() {
    return plan.toolchain().platform().isApple() ? ".dylib" : ".so";
  }

  /** The folders to search. Stubs come last, because there is one for each real library too. */
  public List<Path> folders() {
    return List.copyOf(new LinkedHashSet<>(Lists.concat(namedFolders, folders, stubFolders)));
  }

  /** Where the binary finds the shared libraries that have been resolved. */
  public List<String> runPath() {
    return runPath.entries();
  }

  /** The jobs that give the module's own shared libraries the names by which they are loaded. */
  public List<JavaTask> copies() {
    return copies;
  }

  private void copyUnderSoname(Path library) {
    Path file = plan.directory().resolve(library);
    String soname = soname(library).orElse("");
    if (!soname.isEmpty() && !soname.contains("/") && !library.endsWith(soname)) {
      Path folder = plan.folder().resolve("lib");
      runPath.addRelative(folder);
      copies.add(
          new JavaTask(
              new Label("copy", soname, ""),
              "",
              List.of(library),
              List.of(folder.resolve(soname)),
              outputs -> {
                Files.copy(file, outputs.getFirst());
                return "";
              }));
    }
  }

  private void addWhole(String name) {
    BuiltLibrary library = plan.libraries().get(name);
    String file =
        library != null
            ? library.file().toString()
            : name.contains("/")
                ? name
                : LibrarySearch.places(name, Lists.concat(folders, systemFolders), List.of(".a"))
                    .stream()
                    .filter(exists)
                    .findFirst()
                    .map(Path::toString)
                    .orElse("");
    if (!file.endsWith(".a")) {
      throw new BuildException(
          "error: wholeArchives names %s, which is %s.",
          name,
          file.isEmpty()
              ? "no dependency, and no static library in libraryDirectories or the usual folders"
              : "no static library");
    }
    arguments.addAll(
        plan.toolchain().platform().isApple()
            ? List.of("-Wl,-force_load", file)
            : List.of("-Wl,--whole-archive", file, "-Wl,--no-whole-archive"));
  }

  private void add(String name) {
    BuiltLibrary library = plan.libraries().get(name);
    if (library != null) {
      arguments.add(library.file().toString());
      if (library.shared()) {
        runPath.addRelative(library.file().resolveSibling(""));
        // In the artifact, a dependency's library lies beside the module's own.
        runPath.addRelative(plan.project().outputDirectory().resolve("lib"));
        if (!library.imported()) {
          copyUnderSoname(library.file());
        }
      }
    } else if (name.contains("/")) {
      arguments.add(name.endsWith(".o") ? name : argument(Path.of(name)));
    } else {
      arguments.add(
          find(name, folders, List.of(".a")).map(this::argument).orElseGet(() -> byName(name)));
    }
  }

  private Optional<Path> find(String name, List<Path> places, List<String> otherSuffixes) {
    List<Path> files = new ArrayList<>();
    for (Path folder : places) {
      files.addAll(LibrarySearch.places(name, List.of(folder), List.of(sharedSuffix())));
      // Pip's wheels have no libNAME.so, only names with a version.
      if (toolkit.libraryFolders().contains(folder)) {
        files.addAll(Folders.newestFirst(folder, LibrarySearch.sharedFiles(name)));
      }
      files.addAll(LibrarySearch.places(name, List.of(folder), otherSuffixes));
    }
    return files.stream().filter(exists).findFirst();
  }

  /** Leaves the search to the linker, which may need the folder of a stub for the driver. */
  private String byName(String name) {
    LibrarySearch.places(name, toolkit.stubFolders(), List.of(".so")).stream()
        .filter(exists)
        .findFirst()
        .ifPresent(stub -> stubFolders.add(stub.resolveSibling("")));
    return "-l" + name;
  }

  private String argument(Path library) {
    if (library.toString().endsWith(".a")) {
      return library.toString();
    }
    Path folder = library.resolveSibling("");
    Path real = Folders.real(plan.directory().resolve(folder));
    if (!real.endsWith("stubs")
        && !(real.toString().matches("(/usr)?/lib(64|/[^/]+-linux-gnu)?")
            && systemFolders.contains(real))) {
      runPath.add(folder);
    }
    // Of a file that cannot be read, the linker will say so.
    if (plan.toolchain().platform().isApple() || !soname(library).equals(Optional.of(""))) {
      return library.toString();
    }
    // Given the path of such a library, the linker would record that path.
    namedFolders.add(folder);
    // In a jar it is found by its file name, beside the library that needs it.
    if (plan.shared()) {
      runPath.addRelative(plan.output().resolveSibling(""));
    }
    return "-l:" + library.getFileName();
  }

  private Optional<String> soname(Path library) {
    try {
      return Optional.of(Dynamic.sonameOf(plan.directory().resolve(library)));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private BuildException missingRuntime(String file, String other) {
    if (toolkit.libraryFolders().isEmpty()) {
      return new BuildException(
          "error: %s has no libraries for %s.\n"
              + "Install its cross packages, which fill targets/%s-linux, or set cudaPath to a"
              + " toolkit that has them.",
          toolkit, plan.toolchain().platform(), plan.toolchain().platform().arch());
    }
    boolean alwaysShared = toolkit.vendor().linksRuntimeShared(CudaRuntime.STATIC);
    String remedy = alwaysShared ? "Install" : "Set cudaRuntime to " + other + ", or install";
    return new BuildException(
        "error: %s has no %s. Looked in: %s.\n%s the toolkit's runtime library.",
        toolkit, file, Lists.join(toolkit.libraryFolders()), remedy);
  }
}
