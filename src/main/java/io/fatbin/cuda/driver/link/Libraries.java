package io.fatbin.cuda.driver.link;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.OutputType;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Words;
import io.fatbin.cuda.toolchain.Folders;
import io.fatbin.cuda.toolchain.Toolkit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Resolves the libraries of a link: the module's own, then libraryDirectories, then the toolkit.
 */
final class Libraries {
  private final LinkPlan plan;
  private final Toolkit toolkit;
  private final Predicate<Path> exists;
  private final List<Path> folders = new ArrayList<>();
  private final List<Path> systemFolders;
  private final List<String> arguments = new ArrayList<>();
  private final Set<Path> namedFolders = new LinkedHashSet<>();
  private final Set<Path> stubFolders = new LinkedHashSet<>();
  private final Set<String> runPath = new LinkedHashSet<>();

  /**
   * Resolves a plan's libraries and its CUDA runtime.
   *
   * @param systemFolders where the linker and the loader look without being told
   */
  Libraries(LinkPlan plan, List<Path> systemFolders, Predicate<Path> exists) {
    this.plan = plan;
    this.toolkit = plan.toolchain().toolkit();
    this.systemFolders = systemFolders;
    this.exists = exists;
    folders.addAll(plan.request().linking().libraryDirectories());
    List<String> names = withRequirements(plan);
    for (String name : names) {
      LinkPlan.Sibling sibling = plan.siblings().get(name);
      if (sibling != null) {
        folders.addAll(sibling.request().linking().libraryDirectories());
      }
    }
    folders.addAll(toolkit.libraryFolders());
    names.forEach(this::add);
  }

  /** The named libraries, each of the module's own followed by those that it needs. */
  static List<String> withRequirements(LinkPlan plan) {
    List<String> names = new ArrayList<>();
    collect(plan.request(), plan.siblings(), new HashSet<>(), names);
    return names;
  }

  private static void collect(
      Request request,
      Map<String, LinkPlan.Sibling> siblings,
      Set<String> open,
      List<String> names) {
    for (String name : request.linking().libraries()) {
      names.add(name);
      LinkPlan.Sibling sibling = siblings.get(name);
      if (sibling != null && open.add(name)) {
        collect(sibling.request(), siblings, open, names);
        open.remove(name);
      }
    }
  }

  /** The libraries as the linker takes them. */
  List<String> arguments() {
    return List.copyOf(arguments);
  }

  /** The CUDA runtime as the linker takes it, after everything that uses it. */
  List<String> runtime() {
    return switch (plan.request().linking().runtime()) {
      case NONE -> List.of();
      case SHARED ->
          List.of(
              argument(
                  findShared(toolkit.libraryFolders(), "cudart")
                      .orElseThrow(() -> missingRuntime("libcudart.so", "static"))));
      case STATIC ->
          List.of(
              toolkit
                  .library("libcudart_static.a")
                  .orElseThrow(() -> missingRuntime("libcudart_static.a", "shared"))
                  .toString(),
              "-ldl",
              "-lrt",
              "-lpthread");
    };
  }

  /** The folders to search. Stubs come last, because there is one for each real library too. */
  List<Path> folders() {
    Set<Path> all = new LinkedHashSet<>(namedFolders);
    all.addAll(folders);
    all.addAll(stubFolders);
    return List.copyOf(all);
  }

  /** Where the binary finds the shared libraries that have been resolved. */
  List<String> runPath() {
    return List.copyOf(runPath);
  }

  private void add(String name) {
    LinkPlan.Sibling sibling = plan.siblings().get(name);
    if (sibling != null) {
      arguments.add(sibling.file().toString());
      if (sibling.request().linking().type() == OutputType.SHARED) {
        runPath.add(fromOrigin(sibling.file().resolveSibling("")));
      }
    } else if (name.contains("/")) {
      arguments.add(name.endsWith(".o") ? name : argument(Path.of(name)));
    } else {
      arguments.add(find(name).map(this::argument).or(() -> stub(name)).orElse("-l" + name));
    }
  }

  private Optional<Path> find(String name) {
    for (Path folder : folders) {
      Optional<Path> found =
          findShared(List.of(folder), name)
              .or(() -> Optional.of(folder.resolve("lib" + name + ".a")).filter(exists));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Pip's wheels have no {@code libNAME.so}, only names with a version. */
  private Optional<Path> findShared(List<Path> places, String name) {
    for (Path folder : places) {
      List<Path> files = new ArrayList<>(List.of(folder.resolve("lib" + name + ".so")));
      if (toolkit.libraryFolders().contains(folder)) {
        files.addAll(
            Folders.newestFirst(folder, Pattern.quote("lib" + name + ".so") + "(\\.\\d+)+"));
      }
      Optional<Path> found = files.stream().filter(exists).findFirst();
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private Optional<String> stub(String name) {
    for (Path folder : toolkit.stubFolders()) {
      if (exists.test(folder.resolve("lib" + name + ".so"))) {
        stubFolders.add(folder);
        return Optional.of("-l" + name);
      }
    }
    return Optional.empty();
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
      runPath.add(folder.isAbsolute() ? folder.toString() : fromOrigin(folder));
    }
    if (hasSoname(library)) {
      return library.toString();
    }
    // Given the path of such a library, the linker would record that path.
    namedFolders.add(folder);
    return "-l:" + library.getFileName();
  }

  private boolean hasSoname(Path library) {
    try {
      Bytes bytes = Bytes.of(plan.directory().resolve(library));
      return Elf.matches(bytes) && new Elf(bytes).hasSoname();
    } catch (IOException e) {
      // The linker will say that it is missing.
      return true;
    }
  }

  private String fromOrigin(Path folder) {
    Path origin = plan.directory().resolve(plan.output()).normalize().resolveSibling("");
    String way = origin.relativize(plan.directory().resolve(folder).normalize()).toString();
    return way.isEmpty() ? "$ORIGIN" : "$ORIGIN/" + way;
  }

  private BuildException missingRuntime(String file, String other) {
    return new BuildException(
        "error: "
            + toolkit
            + " has no "
            + file
            + ". Looked in: "
            + Words.join(toolkit.libraryFolders())
            + ".\nSet cudaRuntime to "
            + other
            + ", or install the toolkit's runtime library.");
  }
}
