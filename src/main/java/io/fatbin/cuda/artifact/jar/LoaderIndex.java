package io.fatbin.cuda.artifact.jar;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.artifact.ArtifactEntry;
import io.fatbin.cuda.artifact.Sonames;
import io.fatbin.cuda.artifact.jar.PackedLibrary.Turn;
import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.Dynamic;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The index file that tells the generated loader class of one platform's resources has a part like
 * this for each major version of CUDA, newest first, which starts with a {@code cuda} line. Only
 * the loader that was generated with it reads it. Each line has a kind, a resource, that resource's
 * CRC-32 and more, with tabs between.
 *
 * <p>An {@code image} line goes on with the image's name. The {@code library} lines are in the
 * order of loading. They go on with the library's soname if it is the jar's own, the offset and the
 * size of its dynamic symbols, and pairs of an offset and the soname of an own library that stands
 * there.
 */
final class LoaderIndex {
  private final Map<String, PackedLibrary> libraries = new LinkedHashMap<>();
  private final Map<String, String> images = new LinkedHashMap<>();

  /** A library that is added again is loaded once, as early as any of its users needs. */
  void addLibrary(String resource, PackedLibrary library) {
    for (Map.Entry<String, PackedLibrary> entry : libraries.entrySet()) {
      PackedLibrary old = entry.getValue();
      if (old.file().equals(library.file())) {
        if (old.turn() == Turn.AS_A_ROOT || library.turn() == Turn.BEFORE_ITS_USERS) {
          entry.setValue(library);
        }
        return;
      }
      if (old.soname().equals(library.soname()) || old.fileName().equals(library.fileName())) {
        throw Sonames.clash(library.file());
      }
    }
    libraries.put(resource, library);
  }

  /** Those for Linux, which the plugin can look into. */
  List<Path> libraries() {
    return libraries.values().stream()
        .filter(library -> !library.fileName().matches("(?i).*\\.(dll|dylib)"))
        .map(PackedLibrary::file)
        .toList();
  }

  void addImage(String resource, String name) {
    images.put(resource, name);
  }

  /** A text that changes whenever the index may, as long as the resources do not. */
  String settings() {
    StringBuilder text = new StringBuilder(images.toString());
    libraries.forEach(
        (resource, library) -> text.append(resource).append(library.own()).append(library.turn()));
    return text.toString();
  }

  /** The index of these resources. */
  String text(Map<String, ArtifactEntry> resources) throws IOException {
    ZlibCheck.run(libraries());
    StringBuilder text = new StringBuilder();
    List<Map.Entry<String, PackedLibrary>> ordered = new ArrayList<>(libraries.entrySet());
    ordered.sort(Comparator.comparing(library -> library.getValue().turn()));
    for (Map.Entry<String, PackedLibrary> library : ordered) {
      text.append(start("library", library.getKey(), resources));
      text.append(names(library.getValue())).append('\n');
    }
    for (Map.Entry<String, String> image : images.entrySet()) {
      text.append(start("image", image.getKey(), resources));
      text.append('\t').append(image.getValue()).append('\n');
    }
    return text.toString();
  }

  private String names(PackedLibrary library) throws IOException {
    if (!Elf.matches(Bytes.of(library.file()))) {
      return "\t\t0\t0";
    }
    Elf elf = Elf.read(library.file());
    if (elf.sections(".dynsym").isEmpty()) {
      throw new BuildException(
          "%s has no section headers, so it cannot be packed.\nUse a copy that still has them.",
          library.file());
    }
    Elf.Section symbols = elf.sections(".dynsym").getFirst();
    StringBuilder text = new StringBuilder("\t" + (library.own() ? library.soname() : ""));
    text.append('\t').append(symbols.offset()).append('\t').append(symbols.size());
    Set<String> own =
        libraries.values().stream()
            .filter(PackedLibrary::own)
            .map(PackedLibrary::soname)
            .collect(Collectors.toSet());
    for (Map.Entry<Long, String> name : Dynamic.libraryNames(elf).entrySet()) {
      if (own.contains(name.getValue())) {
        text.append('\t').append(name.getKey()).append('\t').append(name.getValue());
      }
    }
    return text.toString();
  }

  private static String start(String kind, String resource, Map<String, ArtifactEntry> resources)
      throws IOException {
    long checksum = Digest.crc32(requireNonNull(resources.get(resource)).content().open());
    return kind + "\t" + resource + "\t" + checksum;
  }
}
