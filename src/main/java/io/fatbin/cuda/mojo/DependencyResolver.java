package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.Unpacker;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.ArtifactProperties;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.resolution.ArtifactRequest;

/** Resolves and unpacks a module's dependencies of type {@code cuda}, and theirs. */
final class DependencyResolver {
  static final String TYPE = "cuda";

  private DependencyResolver() {}

  /** The dependencies of the module's code, or of its tests too. Each precedes its own. */
  static List<Dependency> of(CudaParameters mojo, Project project, boolean forTests)
      throws IOException {
    RepositorySystemSession session = mojo.session.getRepositorySession();
    CollectRequest request = new CollectRequest();
    for (org.apache.maven.model.Dependency declared : mojo.project.getDependencies()) {
      if (TYPE.equals(declared.getType()) && (forTests || !"test".equals(declared.getScope()))) {
        request.addDependency(
            RepositoryUtils.toDependency(declared, session.getArtifactTypeRegistry()));
      }
    }
    if (request.getDependencies().isEmpty()) {
      return List.of();
    }
    if (mojo.project.getDependencyManagement() != null) {
      for (org.apache.maven.model.Dependency managed :
          mojo.project.getDependencyManagement().getDependencies()) {
        request.addManagedDependency(
            RepositoryUtils.toDependency(managed, session.getArtifactTypeRegistry()));
      }
    }
    request.setRepositories(mojo.project.getRemoteProjectRepositories());
    try {
      List<Dependency> dependencies = new ArrayList<>();
      Deque<DependencyNode> queue =
          new ArrayDeque<>(
              mojo.repositories.collectDependencies(session, request).getRoot().getChildren());
      for (DependencyNode node = queue.poll(); node != null; node = queue.poll()) {
        if (TYPE.equals(node.getArtifact().getProperty(ArtifactProperties.TYPE, ""))) {
          dependencies.add(unpack(mojo, project, node));
          queue.addAll(node.getChildren());
        }
      }
      return dependencies;
    } catch (RepositoryException e) {
      throw new BuildException(
          e.getMessage()
              + "\nA module of this reactor must be compiled first, as by mvn compile or -am.",
          e);
    }
  }

  /** The jars against which the module's Java code is compiled. */
  static List<Path> classPath(CudaParameters mojo) {
    DefaultDependencyResolutionRequest request =
        new DefaultDependencyResolutionRequest(mojo.project, mojo.session.getRepositorySession());
    request.setResolutionFilter(
        (node, parents) ->
            node.getDependency() == null
                || !node.getDependency().getScope().matches("test|runtime"));
    try {
      return mojo.dependencyResolver.resolve(request).getResolvedDependencies().stream()
          .map(each -> each.getArtifact().getFile().toPath())
          .toList();
    } catch (DependencyResolutionException e) {
      throw new BuildException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Asks for the zip by its extension, which Maven knows only where the plugin is an extension. */
  private static Dependency unpack(CudaParameters mojo, Project project, DependencyNode node)
      throws RepositoryException, IOException {
    org.eclipse.aether.artifact.Artifact named = node.getArtifact();
    ArtifactRequest zip =
        new ArtifactRequest(
            new org.eclipse.aether.artifact.DefaultArtifact(
                named.getGroupId(),
                named.getArtifactId(),
                named.getClassifier(),
                "zip",
                named.getVersion()),
            node.getRepositories(),
            null);
    File file =
        mojo.repositories
            .resolveArtifact(mojo.session.getRepositorySession(), zip)
            .getArtifact()
            .getFile();
    String classifier = named.getClassifier().isEmpty() ? "" : ":" + named.getClassifier();
    String name = named.getGroupId() + ":" + named.getArtifactId() + classifier;
    return Unpacker.unpack(
        project, name + ":" + named.getBaseVersion(), name.replace(':', '+'), file.toPath());
  }
}
