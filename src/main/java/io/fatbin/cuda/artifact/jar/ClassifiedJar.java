package io.fatbin.cuda.artifact.jar;

import io.fatbin.cuda.artifact.Entry;
import io.fatbin.cuda.artifact.Mirror;
import io.fatbin.cuda.artifact.UnixZip;
import io.fatbin.cuda.engine.Stamp;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The jar for one platform or toolkit: the module's main jar together with native resources. */
public final class ClassifiedJar {
  private final Project project;
  private final Path file;
  private final Embedding embedding;
  private String mainSeen = "";
  private String ownSeen = "";

  public ClassifiedJar(Project project, Path file, Embedding embedding) {
    this.project = project;
    this.file = file;
    this.embedding = embedding;
  }

  public Path file() {
    return file;
  }

  /**
   * Writes the jar if the main one has changed since the last call. If both have, as when they are
   * signed, this one stays as it is.
   */
  public void follow(Path main) throws IOException {
    String mainNow = Stamp.describeExactly(List.of(main));
    if (mainSeen.isEmpty()
        || (!mainSeen.equals(mainNow) && ownSeen.equals(Stamp.describeExactly(List.of(file))))) {
      new Mirror(project, name(), file.resolveSibling(""))
          .update(
              embedding.stamp() + mainNow,
              () ->
                  List.of(
                      Entry.ofDraft(
                          name(),
                          project,
                          draft -> UnixZip.extend(draft, main, embedding.entries()))));
    }
    mainSeen = mainNow;
    ownSeen = Stamp.describeExactly(List.of(file));
  }

  /**
   * Fills the folder that stands for the jar in the reactor, as the classes do for the main one.
   */
  public Path stage(Path classes) throws IOException {
    String name = "stage-" + name().replaceFirst("\\.jar$", "");
    Path folder = project.directory().resolve(project.outputDirectory()).resolve(name);
    new Mirror(project, name, folder)
        .update(
            embedding.stamp() + Stamp.describeContents(Entry.filesIn(classes)),
            () -> {
              Map<String, Entry> entries = new TreeMap<>();
              for (String each : Entry.namesIn(classes)) {
                entries.put(each, Entry.ofFile(each, classes.resolve(each)));
              }
              embedding.entries().forEach(entry -> entries.put(entry.name(), entry));
              return List.copyOf(entries.values());
            });
    return folder;
  }

  private String name() {
    return String.valueOf(file.getFileName());
  }
}
