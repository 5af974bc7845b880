package io.fatbin.cuda.artifact.jar;

import io.fatbin.cuda.artifact.ArtifactEntry;
import io.fatbin.cuda.artifact.DirectorySync;
import io.fatbin.cuda.artifact.UnixZip;
import io.fatbin.cuda.fs.Fingerprint;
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
  private final JarResources resources;
  private String mainSeen = "";
  private String ownSeen = "";

  public ClassifiedJar(Project project, Path file, JarResources resources) {
    this.project = project;
    this.file = file;
    this.resources = resources;
  }

  public Path file() {
    return file;
  }

  /**
   * Writes the jar if the main one has changed since the last call. If both have, as when they are
   * signed, this one stays as it is.
   */
  public void follow(Path main) throws IOException {
    String mainNow = Fingerprint.ofStamps(List.of(main));
    if (mainSeen.isEmpty()
        || (!mainSeen.equals(mainNow) && ownSeen.equals(Fingerprint.ofStamps(List.of(file))))) {
      ArtifactEntry jar =
          ArtifactEntry.ofDraft(
              name(), project, draft -> UnixZip.extend(draft, main, resources.entries()));
      new DirectorySync(project, name(), file.resolveSibling(""))
          .update(resources.fingerprint() + mainNow, () -> List.of(jar));
    }
    mainSeen = mainNow;
    ownSeen = Fingerprint.ofStamps(List.of(file));
  }

  /** Fills the folder that stands for this jar in the reactor, as classes do for the main jar. */
  public Path stage(Path classes) throws IOException {
    String name = "stage-" + name().replaceFirst("\\.jar$", "");
    Path folder = project.directory().resolve(project.outputDirectory()).resolve(name);
    String fingerprint =
        resources.fingerprint() + Fingerprint.ofContents(ArtifactEntry.filesIn(classes));
    new DirectorySync(project, name, folder).update(fingerprint, () -> entries(classes));
    return folder;
  }

  private List<ArtifactEntry> entries(Path classes) {
    Map<String, ArtifactEntry> entries = new TreeMap<>();
    for (String each : ArtifactEntry.namesIn(classes)) {
      entries.put(each, ArtifactEntry.ofFile(each, classes.resolve(each)));
    }
    resources.entries().forEach(entry -> entries.put(entry.name(), entry));
    return List.copyOf(entries.values());
  }

  private String name() {
    return String.valueOf(file.getFileName());
  }
}
