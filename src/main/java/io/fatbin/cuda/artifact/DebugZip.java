package io.fatbin.cuda.artifact;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.link.Stripper;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A zip of the debug information of stripped binaries, laid out by build ID as gdb seeks it.
 *
 * @param binaries relative to the module
 */
public record DebugZip(Project project, List<Path> binaries) {
  /** The note's three sizes and its name, "GNU", come before the ID. */
  private static final int NOTE_HEADER = 16;

  public JavaTask job(Path zip) {
    return new JavaTask(
        new Label("pack", String.valueOf(zip.getFileName()), ""),
        "",
        binaries.stream().map(Stripper::debugFile).toList(),
        List.of(zip),
        files -> {
          UnixZip.write(files.getFirst(), entries());
          return "";
        });
  }

  private List<ArtifactEntry> entries() throws IOException {
    Map<String, ArtifactEntry> entries = new TreeMap<>();
    for (Path binary : binaries) {
      Path file = project.directory().resolve(Stripper.debugFile(binary));
      Elf elf = Elf.read(file);
      Elf.Section note =
          elf.sections(".note.gnu.build-id").stream()
              .findFirst()
              .orElseThrow(() ->
                  new BuildException(
                      "error: %s has no build ID, which strip needs. Take --build-id out of"
                          + " linkerArgs.",
                      binary));
      byte[] bytes = elf.content(note).toArray();
      String id = HexFormat.of().formatHex(bytes, NOTE_HEADER, bytes.length);
      String name = ".build-id/" + id.substring(0, 2) + "/" + id.substring(2) + ".debug";
      entries.put(name, new ArtifactEntry(name, false, () -> Files.newInputStream(file)));
    }
    return List.copyOf(entries.values());
  }
}
