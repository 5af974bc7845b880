package io.fatbin.cuda.mojo.maven;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.build.Packager;
import io.fatbin.cuda.model.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DefaultArtifact;
import org.apache.maven.artifact.handler.DefaultArtifactHandler;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Dependency;
import org.apache.maven.project.MavenProject;

/** Tells Maven of the files that a module publishes. */
public final class ArtifactAttacher {
  private ArtifactAttacher() {}

  /**
   * Publishes a zip, or the folder that stands for it in the reactor, and its stand-in.
   *
   * <p>Without this plugin as an extension, Maven takes the type {@code cuda} for a file's
   * extension. So that such a project can still depend on the module, a stand-in goes by that name.
   */
  public static void publish(MavenProject module, Packager.Zip zip) {
    if (zip.classifier().isEmpty()) {
      module.getArtifact().setFile(zip.file().toFile());
    } else {
      attach(module, "zip", zip.classifier(), zip.file());
    }
    attach(module, DependencyResolver.TYPE, zip.classifier(), zip.standIn());
  }

  /** Publishes the debug information of the outputs that pass a test. */
  public static void publishDebug(
      MavenProject module, ModuleBuild build, Predicate<Request> published) throws IOException {
    packager(module, build)
        .packDebug(published)
        .ifPresent(zip -> attach(module, "zip", Packager.DEBUG, zip));
  }

  public static Packager packager(MavenProject module, ModuleBuild build) {
    boolean hasMainZip = DependencyResolver.TYPE.equals(module.getPackaging());
    return new Packager(build, module.getBuild().getFinalName(), module.getVersion(), hasMainZip);
  }

  public static void attach(MavenProject module, String extension, String classifier, Path file) {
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
  public static boolean isAwaited(
      MavenSession session, MavenProject module, Predicate<Dependency> test) {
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
}
