package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.DirectorySync;
import io.fatbin.cuda.artifact.jni.NativeClasses;
import io.fatbin.cuda.engine.FileStamp;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.project.MavenProject;

/** Prepares what a module's sources import: JNI's headers, and the dependencies. */
final class ImportResolver {
  private ImportResolver() {}

  static Imports prepare(CudaParameters mojo, Project project, boolean forTests)
      throws IOException {
    return new Imports(
        isJava(mojo.project) ? List.of(jniHeaders(mojo, project)) : List.of(),
        dependencies(mojo, project, forTests));
  }

  /** They are built before the module's first goal, so its later goals need not look again. */
  private static List<Dependency> dependencies(
      CudaParameters mojo, Project project, boolean forTests) throws IOException {
    String key = "dependencies " + forTests + mojo.project.getDependencies();
    if (mojo.context().get(key) instanceof Imports known && isUnpacked(known, project)) {
      return known.dependencies();
    }
    List<Dependency> dependencies = DependencyResolver.of(mojo, project, forTests);
    mojo.context().put(key, new Imports(List.of(), dependencies));
    return dependencies;
  }

  /** False after a clean. */
  private static boolean isUnpacked(Imports imports, Project project) {
    for (Dependency dependency : imports.dependencies()) {
      if (!Files.isDirectory(project.directory().resolve(dependency.folder()))) {
        return false;
      }
    }
    return true;
  }

  static boolean isJava(MavenProject project) {
    return project.getArtifact() != null
        && "java".equals(project.getArtifact().getArtifactHandler().getLanguage());
  }

  static NativeClasses classes(MavenProject project) {
    return new NativeClasses(Path.of(project.getBuild().getOutputDirectory()));
  }

  private static Path jniHeaders(CudaParameters mojo, Project project) throws IOException {
    Path folder = project.outputDirectory().resolve("jni");
    Path jdk = Path.of(System.getProperty("java.home"));
    NativeClasses classes = classes(mojo.project);
    new DirectorySync(project, "jni", folder)
        .update(
            classes.stamp()
                + FileStamp.describe(List.of(jdk.resolve("include/jni.h")))
                + mojo.project.getDependencies(),
            () -> classes.headers(jdk, () -> DependencyResolver.classPath(mojo)));
    return folder;
  }
}
