package io.fatbin.cuda.artifact.jar;

import io.fatbin.cuda.artifact.Sonames;
import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.Dynamic;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.fs.TreeScanner;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The shared libraries of one platform that were built elsewhere.
 *
 * @param settings those of the execution that embeds them
 */
public record PrebuiltLibraries(Platform platform, List<Path> files, Request settings) {
  /** Those of each platform in an execution's {@code prebuiltDirectory}. */
  public static List<PrebuiltLibraries> of(Project project, Request settings) throws IOException {
    Path named = settings.publishing().prebuilt();
    if (named == null) {
      return List.of();
    }
    Path top = project.directory().resolve(named).normalize();
    if (!Files.isDirectory(top)) {
      throw new BuildException("prebuiltDirectory names %s, and there is no such folder.", named);
    }
    Map<Platform, List<Path>> found = new LinkedHashMap<>();
    for (String name :
        new TreeScanner(top)
            .names(name -> name.matches("(?i)(.*/)?[^./][^/]*\\.(so[.\\d]*|dll|dylib)"))) {
      Path file = top.resolve(name);
      Platform platform =
          Platform.parse(name.split("/")[0])
              .orElseThrow(() ->
                  new BuildException(
                      "%s lies in no platform's folder.\n"
                          + "Move it into one such as linux-aarch64 or windows-x86_64.",
                      file));
      check(file, platform);
      found.computeIfAbsent(platform, _ -> new ArrayList<>()).add(file);
    }
    return found.entrySet().stream()
        .map(each -> new PrebuiltLibraries(each.getKey(), each.getValue(), settings))
        .toList();
  }

  /** A checkout without Git LFS has a text in place of each library. */
  private static void check(Path file, Platform platform) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = HexFormat.of().formatHex(in.readNBytes(20));
      String machine =
          switch (platform.arch()) {
            case "x86_64" -> "3e00";
            case "aarch64" -> "b700";
            default -> "1500";
          };
      if (!start.matches(
          platform.isLinux()
              ? "7f454c46.{28}" + machine
              : platform.isApple() ? "(cffaedfe|cafebabe).*" : "4d5a.*")) {
        throw new BuildException(
            "%s is no library for %s. Replace it, or move it to its platform's folder.",
            file, platform);
      }
    }
  }

  public String classifier() {
    String template = settings.publishing().classifier();
    return platform.classifier(template, cudaVersion(template));
  }

  /** The CUDA that they were built with, as far as a template needs to know it. */
  String cudaVersion(String template) {
    String version = settings.toolchain().kit().cudaVersion();
    if (version.isEmpty() && template.contains("{cuda")) {
      throw new BuildException(
          "%s needs the CUDA version of the prebuilt libraries. Set cudaVersion.", template);
    }
    return version;
  }

  /** The libraries, each after those that it needs. Links to one file count once. */
  List<PackedLibrary> inLoadOrder() throws IOException {
    Map<String, PackedLibrary> bySoname = new LinkedHashMap<>();
    for (Path file : files) {
      String soname = Sonames.of(file);
      boolean own = platform.isLinux() && !NeededLibraries.isForAll(soname);
      PackedLibrary other =
          bySoname.putIfAbsent(
              soname, new PackedLibrary(file, soname, own, PackedLibrary.Turn.BEFORE_ITS_USERS));
      if (other != null && Files.mismatch(file, other.file()) >= 0) {
        throw Sonames.clash(file);
      }
    }
    List<PackedLibrary> ordered = new ArrayList<>();
    while (!bySoname.isEmpty()) {
      visit(bySoname.keySet().iterator().next(), bySoname, ordered);
    }
    return ordered;
  }

  private void visit(String soname, Map<String, PackedLibrary> left, List<PackedLibrary> ordered)
      throws IOException {
    PackedLibrary library = left.remove(soname);
    if (library == null) {
      return;
    }
    for (String needed :
        left.isEmpty() ? List.<String>of() : needs(library.file(), left.keySet())) {
      visit(needed, left, ordered);
    }
    ordered.add(library);
  }

  /** A DLL or a dylib has the name of each library that it needs among its strings. */
  private List<String> needs(Path file, Set<String> others) throws IOException {
    if (platform.isLinux()) {
      return Dynamic.of(Elf.read(file)).needed();
    }
    Bytes bytes = Bytes.of(file);
    return others.stream()
        .filter(
            name -> bytes.holds(name + "\0") || bytes.holds(name.toLowerCase(Locale.ROOT) + "\0"))
        .toList();
  }
}
