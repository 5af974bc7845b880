package io.fatbin.cuda.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.model.BuildRecord;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.BuildException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Unpacks a dependency's headers, libraries and build record into the module that uses it. */
public final class Unpacker {
  /** What one dependency may unpack to. */
  private static final long MOST_BYTES = 8L << 30;

  private static final int MOST_FILES = 200_000;
  private static final int MOST_RECORD_BYTES = 1 << 20;

  private Unpacker() {}

  /**
   * Unpacks an artifact.
   *
   * @param name its folder's name, which has no version, so that a new one changes no command
   * @param file its zip, or the folder in which a module of the reactor has staged it
   */
  public static Dependency unpack(Project project, String id, String name, Path file)
      throws IOException {
    Path folder = project.outputDirectory().resolve("dependencies").resolve(name);
    DirectorySync sync = new DirectorySync(project, "dependency-" + name, folder);
    if (Files.isDirectory(file)) {
      sync.update(Fingerprint.ofStamps(ArtifactEntry.filesIn(file)), () -> own(id, entries(file)));
    } else {
      try (ZipFile zip = new ZipFile(file.toFile())) {
        sync.update(Fingerprint.ofStamps(List.of(file)), () -> own(id, entries(id, zip)));
      } catch (ZipException | EOFException e) {
        String message = "The dependency %s is damaged: %s.\nDelete %s, and get or build it again.";
        throw new BuildException(e, message, id, e.getMessage(), file);
      }
    }
    Path recordFile = project.directory().resolve(folder).resolve(BuildRecord.PATH);
    BuildRecord record = record(id, List.of(ArtifactEntry.ofFile(BuildRecord.PATH, recordFile)));
    Dependency dependency = new Dependency(id, folder, record);
    List<Path> shared =
        dependency.sharedLibraries().stream().map(project.directory()::resolve).toList();
    new DirectorySync(project, "sonames-" + name, folder)
        .update(Fingerprint.ofStamps(shared), () -> underSonames(shared));
    return dependency;
  }

  /** The linker takes a library by its file's name, and the loader by its soname. */
  private static List<ArtifactEntry> underSonames(List<Path> libraries) throws IOException {
    List<ArtifactEntry> copies = new ArrayList<>();
    for (Path library : libraries) {
      String soname = Sonames.of(library);
      if (!library.endsWith(soname)) {
        copies.add(ArtifactEntry.ofFile("lib/" + soname, library));
      }
    }
    return copies;
  }

  /** Leaves out its copies of other modules' libraries: the user may have later versions. */
  private static List<ArtifactEntry> own(String id, List<ArtifactEntry> entries)
      throws IOException {
    List<String> binaries =
        record(id, entries).binaries().stream().map(binary -> binary.path().toString()).toList();
    return entries.stream()
        .filter(entry -> !entry.name().startsWith("lib/") || binaries.contains(entry.name()))
        .toList();
  }

  private static BuildRecord record(String id, List<ArtifactEntry> entries) throws IOException {
    for (ArtifactEntry entry : entries) {
      if (entry.name().equals(BuildRecord.PATH)) {
        try (InputStream text = entry.content().open()) {
          return BuildRecord.parse(id, new String(text.readNBytes(MOST_RECORD_BYTES), UTF_8));
        }
      }
    }
    throw new BuildException(
        "The dependency %s has no %s, so cuda-maven-plugin did not build it.\n"
            + "Remove its <type>cuda</type>.",
        id, BuildRecord.PATH);
  }

  private static List<ArtifactEntry> entries(Path folder) {
    return ArtifactEntry.namesIn(folder).stream()
        .map(name -> ArtifactEntry.ofFile(name, folder.resolve(name)))
        .toList();
  }

  private static List<ArtifactEntry> entries(String id, ZipFile zip) {
    List<ArtifactEntry> entries = new ArrayList<>();
    long size = 0;
    for (ZipEntry entry :
        zip.size() > MOST_FILES ? List.<ZipEntry>of() : Collections.list(zip.entries())) {
      size += Math.min(MOST_BYTES + 1, entry.getSize());
      String name = entry.getName();
      if (!entry.isDirectory() && !name.startsWith("bin/")) {
        boolean executable = name.startsWith("lib/") && !name.endsWith(".a");
        entries.add(new ArtifactEntry(name, executable, () -> new CheckedEntry(zip, entry)));
      }
    }
    if (size > MOST_BYTES || zip.size() > MOST_FILES) {
      throw new BuildException(
          "The dependency " + id + " is too large: it may unpack to 8 GB and 200,000 files.");
    }
    return entries;
  }

  /** An entry's content, held to the size and the checksum that the zip declares. */
  private static final class CheckedEntry extends CheckedInputStream {
    private final ZipEntry entry;
    private long count;

    CheckedEntry(ZipFile zip, ZipEntry entry) throws IOException {
      super(zip.getInputStream(entry), new CRC32());
      this.entry = entry;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int read = super.read(buffer, offset, length);
      count += Math.max(0, read);
      if (count > entry.getSize() || (read < 0 && getChecksum().getValue() != entry.getCrc())) {
        throw new ZipException(entry.getName() + " does not match its size or checksum");
      }
      return read;
    }
  }
}
