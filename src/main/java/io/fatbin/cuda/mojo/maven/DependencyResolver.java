package io.fatbin.cuda.mojo.maven;

import io.fatbin.cuda.artifact.Unpacker;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.BuildException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.ArtifactProperties;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.resolution.ArtifactRequest;

/** Resolves and unpacks a module's dependencies of type {@code cuda}, and theirs. */
public record DependencyResolver(
    MavenSession maven,
    MavenProject module,
    RepositorySystem repositories,
    ProjectDependenciesResolver resolver) {
  public static final String TYPE = "cuda";

  /** The dependencies of the module's code, or of its tests too. Each precedes its own. */
  List<Dependency> of(Project project, boolean forTests) throws IOException {
    RepositorySystemSession session = maven.getRepositorySession();
    CollectRequest request = new CollectRequest();
    for (org.apache.maven.model.Dependency declared : module.getDependencies()) {
      if (TYPE.equals(declared.getType()) && (forTests || !"test".equals(declared.getScope()))) {
        request.addDependency(
            RepositoryUtils.toDependency(declared, session.getArtifactTypeRegistry()));
      }
    }
    if (request.getDependencies().isEmpty()) {
      return List.of();
    }
    if (module.getDependencyManagement() != null) {
      for (org.apache.maven.model.Dependency managed :
          module.getDependencyManagement().getDependencies()) {
        request.addManagedDependency(
            RepositoryUtils.toDependency(managed, session.getArtifactTypeRegistry()));
      }
    }
    request.setRepositories(module.getRemoteProjectRepositories());
    try {
      List<Dependency> dependencies = new ArrayList<>();
      Deque<DependencyNode> queue =
          new ArrayDeque<>(
              repositories.collectDependencies(session, request).getRoot().getChildren());
      for (DependencyNode node = queue.poll(); node != null; node = queue.poll()) {
        if (TYPE.equals(node.getArtifact().getProperty(ArtifactProperties.TYPE, ""))) {
          dependencies.add(unpack(project, node));
          queue.addAll(node.getChildren());
        }
      }
      return List.copyOf(dependencies);
    } catch (RepositoryException e) {
      throw new BuildException(
          e,
          "%s\nA module of this reactor must be compiled first, as by mvn compile or -am.",
          e.getMessage());
    }
  }

  /** The jars against which the module's Java code is compiled. */
  List<Path> classPath() {
    DefaultDependencyResolutionRequest request =
        new DefaultDependencyResolutionRequest(module, maven.getRepositorySession());
    request.setResolutionFilter((node, parents) ->
        node.getDependency() == null || !node.getDependency().getScope().matches("test|runtime"));
    try {
      return resolver.resolve(request).getResolvedDependencies().stream()
          .map(each -> each.getArtifact().getFile().toPath())
          .toList();
    } catch (DependencyResolutionException e) {
      throw new BuildException(e, "%s", String.valueOf(e.getMessage()));
    }
  }

  /** Asks for the zip by its extension, which Maven knows only where the plugin is an extension. */
  private Dependency unpack(Project project, DependencyNode node)
      throws RepositoryException, IOException {
    Artifact named = node.getArtifact();
    Artifact asZip =
        new DefaultArtifact(
            named.getGroupId(),
            named.getArtifactId(),
            named.getClassifier(),
            "zip",
            named.getVersion());
    ArtifactRequest zip = new ArtifactRequest(asZip, node.getRepositories(), null);
    File file =
        repositories.resolveArtifact(maven.getRepositorySession(), zip).getArtifact().getFile();
    String classifier = named.getClassifier().isEmpty() ? "" : ":" + named.getClassifier();
    String name = named.getGroupId() + ":" + named.getArtifactId() + classifier;
    return Unpacker.unpack(
        project, name + ":" + named.getBaseVersion(), name.replace(':', '+'), file.toPath());
  }
}
