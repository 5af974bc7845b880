package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.ZipContents;
import io.fatbin.cuda.driver.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DefaultArtifact;
import org.apache.maven.artifact.handler.DefaultArtifactHandler;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Dependency;
import org.apache.maven.project.MavenProject;

/** Tells Maven of the files that a module publishes. */
final class ArtifactAttacher {
  private ArtifactAttacher() {}

  /**
   * Publishes a zip, or the folder that stands for it in the reactor, and its stand-in.
   *
   * <p>Without this plugin as an extension, Maven takes the type {@code cuda} for a file's
   * extension. So that such a project can still depend on the module, a stand-in goes by that name.
   */
  static void publish(MavenProject module, String classifier, Path file, ZipContents contents)
      throws IOException {
    if (classifier.isEmpty()) {
      module.getArtifact().setFile(file.toFile());
    } else {
      attach(module, "zip", classifier, file);
    }
    attach(module, DependencyResolver.TYPE, classifier, contents.standIn(classifier));
  }

  static void attach(MavenProject module, String extension, String classifier, Path file) {
    for (Artifact earlier : module.getAttachedArtifacts()) {
      if (earlier.getArtifactHandler().getExtension().equals(extension)
          && classifier.equals(Objects.toString(earlier.getClassifier(), ""))) {
        earlier.setFile(file.toFile());
        return;
      }
    }
    Artifact artifact =
        new DefaultArtifact(
            module.getGroupId(),
            module.getArtifactId(),
            module.getVersion(),
            null,
            extension,
            classifier,
            new DefaultArtifactHandler(extension));
    artifact.setFile(file.toFile());
    artifact.setResolved(true);
    module.addAttachedArtifact(artifact);
  }

  /** Whether a module of the reactor has a dependency on this one that passes a test. */
  static boolean isAwaited(MavenSession session, MavenProject module, Predicate<Dependency> test) {
    for (MavenProject other : session.getProjects()) {
      for (Dependency dependency : other.getDependencies()) {
        if (module.getArtifactId().equals(dependency.getArtifactId())
            && module.getGroupId().equals(dependency.getGroupId())
            && test.test(dependency)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The outputs by the classifier under which their zip is published. */
  static Map<String, List<Output>> byClassifier(MavenProject module, List<Output> outputs) {
    boolean own = DependencyResolver.TYPE.equals(module.getPackaging());
    Map<String, List<Output>> groups = new TreeMap<>();
    if (own) {
      // Maven wants a main artifact. If every binary has a classifier, it holds the headers.
      groups.put("", new ArrayList<>());
    }
    for (Output output : outputs) {
      String classifier = output.classifier();
      groups
          .computeIfAbsent(
              classifier.isEmpty() && !own ? "cuda" : classifier, key -> new ArrayList<>())
          .add(output);
    }
    return groups;
  }
}
