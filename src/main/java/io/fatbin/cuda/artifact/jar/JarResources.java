package io.fatbin.cuda.artifact.jar;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.artifact.ArtifactEntry;
import io.fatbin.cuda.artifact.ZipContents;
import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.link.LinkerWrapper;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.model.BuildRecord;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.options.Embedded;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import io.fatbin.cuda.toolchain.toolkit.Vendor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The libraries and device images of a module as jar resources. They must have been built. */
public final class JarResources {
  private final Project project;
  private final ModulePlan plan;
  private final Map<String, ArtifactEntry> published = new TreeMap<>();
  private final Map<String, Path> origins = new TreeMap<>();

  /** By platform, and by the major version of CUDA. */
  private final Map<String, NavigableMap<Integer, LoaderIndex>> indexes = new TreeMap<>();

  private final Set<String> expected = new TreeSet<>();
  private final StringBuilder settings = new StringBuilder();

  public JarResources(
      Project project, ModulePlan plan, List<Output> outputs, List<PrebuiltLibraries> prebuilt)
      throws IOException {
    this.project = project;
    this.plan = plan;
    Map<String, List<Output>> byPlatform =
        outputs.stream()
            .collect(Collectors.groupingBy(output -> output.toolchain().platform().toString()));
    for (String platform : new TreeSet<>(byPlatform.keySet())) {
      addPlatform(platform, requireNonNull(byPlatform.get(platform)));
    }
    for (PrebuiltLibraries libraries : prebuilt) {
      addPrebuilt(libraries);
    }
  }

  /** The resources. */
  public List<ArtifactEntry> entries() {
    return withIndexes(published);
  }

  /** The resources for the module's own tests: here libraries still know where the toolkit is. */
  public List<ArtifactEntry> entriesForTests() {
    Map<String, ArtifactEntry> entries = new TreeMap<>(published);
    origins.forEach((name, file) -> entries.put(name, ArtifactEntry.ofFile(name, file)));
    return withIndexes(entries);
  }

  private List<ArtifactEntry> withIndexes(Map<String, ArtifactEntry> resources) {
    Map<String, ArtifactEntry> all = new TreeMap<>(resources);
    for (Map.Entry<String, NavigableMap<Integer, LoaderIndex>> index : indexes.entrySet()) {
      String name = ZipContents.recordFolder(project) + index.getKey() + "/index";
      ArtifactEntry.Content text =
          () -> ArtifactEntry.ofText(name, text(index.getValue(), resources)).content().open();
      all.put(name, new ArtifactEntry(name, false, text));
    }
    return List.copyOf(all.values());
  }

  private static String text(
      NavigableMap<Integer, LoaderIndex> parts, Map<String, ArtifactEntry> resources)
      throws IOException {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<Integer, LoaderIndex> part : parts.descendingMap().entrySet()) {
      text.append("cuda\t")
          .append(part.getKey())
          .append('\n')
          .append(part.getValue().text(resources));
    }
    return text.toString();
  }

  /** A fingerprint that changes whenever a resource may. */
  public String fingerprint() {
    StringBuilder text = new StringBuilder(settings);
    indexes
        .values()
        .forEach(
            parts -> parts.forEach((major, index) -> text.append(major).append(index.settings())));
    return text + origins.keySet().toString() + Fingerprint.ofStamps(origins.values());
  }

  /** The shared libraries among the resources, as they are loaded together. */
  public List<List<Path>> libraries() {
    return indexes.values().stream()
        .flatMap(parts -> parts.values().stream())
        .map(LoaderIndex::libraries)
        .filter(files -> !files.isEmpty())
        .toList();
  }

  /** The libraries that must be installed where the jar runs, besides the system's. */
  public Set<String> expected() {
    return expected;
  }

  private static String folder(String template, Platform platform, String cudaVersion) {
    Path folder =
        Path.of(
                platform
                    .fill("embedPath", template, cudaVersion)
                    .replace('\\', '/')
                    .replaceFirst("^/+", ""))
            .normalize();
    if (folder.startsWith("..")) {
      throw BuildException.badValue(
          "embedPath", template, "a folder within the jar, or / for its top");
    }
    return folder.toString().isEmpty() ? "" : folder.toString().replace('\\', '/') + "/";
  }

  private void addPlatform(String platform, List<Output> outputs) throws IOException {

    Set<BuildRecord.Binary> binaries = new LinkedHashSet<>();
    for (Output output : outputs) {
      Toolkit toolkit = output.toolchain().toolkit();
      String folder =
          folder(
              output.request().publishing().embedPath(),
              output.toolchain().platform(),
              toolkit.version());
      LoaderIndex index =
          indexes
              .computeIfAbsent(platform, _ -> new TreeMap<>())
              .computeIfAbsent(
                  toolkit.vendor() == Vendor.NVIDIA ? toolkit.major() : 0, _ -> new LoaderIndex());
      for (Embedded kind : output.request().publishing().embed()) {
        if (kind == Embedded.LIBRARY) {
          addLibrary(output, folder, index);
          Path file = project.directory().resolve(output.binary(project));
          Path resource = Path.of(folder + file.getFileName());
          boolean lacksPtx = LinkerWrapper.lacksPtx(output.request().linking(), file);
          binaries.add(ZipContents.describe(output, resource, plan, lacksPtx));
        } else {
          addImages(output, folder, kind, index);
          binaries.add(ZipContents.describe(output, Path.of(folder), plan, false));
        }
      }
    }

    String folder = ZipContents.recordFolder(project) + platform + "/";
    addText(folder + BuildRecord.PATH, new BuildRecord(platform, List.copyOf(binaries)).text());
  }

  /** They are loaded with whichever of the platform's own builds is. */
  private void addPrebuilt(PrebuiltLibraries prebuilt) throws IOException {
    String template = prebuilt.settings().publishing().embedPath();
    String folder = folder(template, prebuilt.platform(), prebuilt.cudaVersion(template));
    NavigableMap<Integer, LoaderIndex> parts =
        indexes.computeIfAbsent(prebuilt.platform().toString(), _ -> new TreeMap<>());
    if (parts.isEmpty()) {
      parts.put(
          Integer.parseInt("0" + prebuilt.cudaVersion("").split("\\.")[0]), new LoaderIndex());
    }
    for (PackedLibrary library : prebuilt.inLoadOrder()) {
      add(ArtifactEntry.ofFile(folder + library.fileName(), library.file()), library.file());
      parts.values().forEach(index -> index.addLibrary(folder + library.fileName(), library));
    }
  }

  private void addLibrary(Output output, String folder, LoaderIndex index) throws IOException {
    List<String> flags = output.request().linking().flags();
    NeededLibraries needed = new NeededLibraries(project, plan, output);
    for (PackedLibrary library : needed.packed()) {
      String name = folder + library.fileName();
      add(ArtifactEntry.ofBinary(name, library.file(), flags), library.file());
      index.addLibrary(name, library);
    }
    expected.addAll(needed.expected());
    settings.append(flags);
  }

  private void addImages(Output output, String folder, Embedded kind, LoaderIndex index) {
    for (Map.Entry<String, Path> image : plan.images(output.request(), kind).entrySet()) {
      Path file = project.directory().resolve(image.getValue());
      add(ArtifactEntry.ofFile(folder + image.getKey(), file), file);
      index.addImage(folder + image.getKey(), image.getKey());
    }
  }

  private void add(ArtifactEntry entry, Path file) {
    Path other = origins.put(entry.name(), file);
    if (other != null && !other.equals(file)) {
      throw new BuildException(
          "Both %s and %s would become the resource %s.\nGive each execution its own embedPath.",
          other, file, entry.name());
    }
    published.put(entry.name(), entry);
  }

  private void addText(String name, String text) {
    published.put(name, ArtifactEntry.ofText(name, text));
    settings.append(name).append(text);
  }
}
