package io.fatbin.cuda.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.Patch;
import io.fatbin.cuda.binary.RunPathPatcher;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.TreeScanner;
import io.fatbin.cuda.model.Project;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A file of an artifact or of a generated folder. Its content is read only when it is needed. */
public record ArtifactEntry(String name, boolean executable, Content content) {
  /** Opens the content. */
  @FunctionalInterface
  public interface Content {
    InputStream open() throws IOException;
  }

  public static ArtifactEntry ofText(String name, String text) {
    return new ArtifactEntry(name, false, () -> new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  public static ArtifactEntry ofFile(String name, Path file) {
    return new ArtifactEntry(name, Files.isExecutable(file), () -> Files.newInputStream(file));
  }

  /** An entry made in a scratch file. Only for a {@link DirectorySync}, which holds the lock. */
  public static ArtifactEntry ofDraft(String name, Project project, AtomicFiles.Maker maker) {
    Path draft = project.stateDirectory().resolve("draft.part");
    Content content =
        () -> {
          Files.deleteIfExists(draft);
          maker.make(draft);
          return Files.newInputStream(draft, StandardOpenOption.DELETE_ON_CLOSE);
        };
    return new ArtifactEntry(name, false, content);
  }

  /** A binary as it is published: its rpath keeps only the artifact's and the user's folders. */
  public static ArtifactEntry ofBinary(String name, Path file, List<String> linkerArgs) {
    return new ArtifactEntry(
        name,
        true,
        () -> {
          Bytes binary = Bytes.of(file);
          List<Patch> patches =
              Elf.matches(binary)
                  ? RunPathPatcher.retain(
                      new Elf(binary), folder -> isPublished(folder, linkerArgs))
                  : List.of();
          return Patch.apply(patches, Files.newInputStream(file));
        });
  }

  private static boolean isPublished(String rpath, List<String> linkerArgs) {
    return rpath.equals("$ORIGIN")
        || rpath.equals("$ORIGIN/../lib")
        || linkerArgs.stream().anyMatch(flag -> List.of(flag.split("[,=:]")).contains(rpath));
  }

  /** The names of the files below a folder, sorted; none if it is missing. */
  public static List<String> namesIn(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    TreeScanner scanner = new TreeScanner(folder);
    scanner.addDefaultExcludes();
    return scanner.names();
  }

  /** The files below a folder. */
  public static List<Path> filesIn(Path folder) {
    return namesIn(folder).stream().map(folder::resolve).toList();
  }
}
