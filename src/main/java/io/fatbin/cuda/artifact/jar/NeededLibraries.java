package io.fatbin.cuda.artifact.jar;

import io.fatbin.cuda.artifact.Sonames;
import io.fatbin.cuda.artifact.jar.PackedLibrary.Turn;
import io.fatbin.cuda.binary.Dynamic;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.link.LinkerWrapper;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.driver.link.inputs.LibraryResolver;
import io.fatbin.cuda.driver.link.inputs.LibrarySearch;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the shared libraries that a library needs, and so must be packed with it into a jar. */
final class NeededLibraries {
  /** Besides the toolkit's libraries, a process has one of each of these. */
  private static final Pattern RUNTIMES =
      Pattern.compile(
          "lib(c|m|stdc\\+\\+|c\\+\\+(abi)?|gcc_s|g?omp|omptarget|cudnn\\w*|nccl)\\.so[.\\d]*");

  private final Path outputFolder;
  private final Toolkit toolkit;
  private final Map<String, Path> known;
  private final List<String> alsoPacked;
  private final List<Path> usual;
  private final Set<String> seen = new HashSet<>();
  private final List<PackedLibrary> packed = new ArrayList<>();
  private final List<String> expected = new ArrayList<>();

  NeededLibraries(Project project, ModulePlan plan, Output output) throws IOException {
    Request request = output.request();
    outputFolder = project.directory().resolve(project.outputDirectory()).normalize();
    toolkit = output.toolchain().toolkit();
    known =
        Sonames.of(
            LibraryResolver.ofBuild(request, toolkit, plan.libraries(request, plan.imports()))
                .stream()
                .filter(BuiltLibrary::shared)
                .map(library -> project.directory().resolve(library.file()).normalize())
                .toList());
    alsoPacked = request.publishing().libraries();
    usual =
        LinkerWrapper.folders(output.toolchain(), request).stream()
            .map(project.directory()::resolve)
            .toList();
    Path library = project.directory().resolve(output.binary(project)).normalize();
    visit(library, List.of());
    packed.add(new PackedLibrary(library, Sonames.of(library), true, Turn.AS_A_ROOT));
    for (String name : alsoPacked) {
      if (packed.stream()
          .noneMatch(each -> names(name, each.fileName()) || names(name, each.soname()))) {
        throw new BuildException(
            "embedLibraries names %s, but %s needs no such shared library from libraryDirectories"
                + " or the toolkit.\n"
                + "Add it to libraries, and its folder to libraryDirectories.",
            name, library.getFileName());
      }
    }
  }

  /** The libraries to pack, each once for every user and after those that it needs. */
  List<PackedLibrary> packed() {
    return packed;
  }

  /** The libraries that the jar expects to be installed, and that are in no usual folder here. */
  List<String> expected() {
    return expected;
  }

  private void visit(Path file, List<Path> inherited) throws IOException {
    Dynamic dynamic = Dynamic.of(Elf.read(file));
    List<Path> folders = Lists.concat(dynamic.runPathOf(file), inherited);
    for (String need : dynamic.needed()) {
      boolean named = alsoPacked.stream().anyMatch(each -> names(each, need));
      Optional<Path> found = find(need, folders, named);
      if (found.isEmpty()) {
        continue;
      }
      boolean first = seen.add(need);
      Path library = found.get();
      if (library.startsWith(outputFolder) || named) {
        if (first) {
          visit(library, folders);
        }
        boolean own = library.startsWith(outputFolder) || !isForAll(library, need);
        boolean beside = own && dynamic.runPath().contains("$ORIGIN");
        Turn turn = beside ? Turn.WITH_ITS_USERS : Turn.BEFORE_ITS_USERS;
        packed.add(new PackedLibrary(library, need, own, turn));
      } else if (dynamic.runPath().stream()
              .anyMatch(folder -> Path.of(folder, need).normalize().equals(library))
          || !inherited.isEmpty()) {
        expected.add(need);
      } else if (first) {
        throw new BuildException(
            "%s needs %s (%s), which would not be in the jar.\n"
                + "Add it to embedLibraries, or link it statically.",
            file.getFileName(), need, library);
      }
    }
  }

  /** As the process would, a name is taken to mean the file that it was first found to be. */
  private Optional<Path> find(String need, List<Path> folders, boolean named) {
    if (!known.containsKey(need)) {
      Stream.concat(folders.stream(), named ? usual.stream() : Stream.empty())
          .map(folder -> folder.resolve(need).normalize())
          .filter(Files::isRegularFile)
          .findFirst()
          .ifPresent(file -> known.put(need, file));
    }
    return Optional.ofNullable(known.get(need));
  }

  private boolean isForAll(Path library, String soname) {
    Path folder = Folders.real(library.resolveSibling(""));
    return RUNTIMES.matcher(soname).matches()
        || toolkit.libraryFolders().stream().map(Folders::real).anyMatch(folder::equals);
  }

  /** Whether a process has one such library for all its users, as far as the name tells. */
  static boolean isForAll(String soname) {
    return RUNTIMES.matcher(soname).matches()
        || soname.matches(
            "lib(cu(dart|blas|blasLt|fft|rand|solver|sparse)|nv(rtc|JitLink|jpeg)|npp\\w+)\\.so[.\\d]*");
  }

  private static boolean names(String name, String file) {
    return file.equals(name) || file.matches(LibrarySearch.sharedFiles(name));
  }
}
