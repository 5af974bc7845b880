package io.fatbin.cuda.mojo.maven;

import io.fatbin.cuda.artifact.DirectorySync;
import io.fatbin.cuda.artifact.jni.NativeClasses;
import io.fatbin.cuda.build.RoundState;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.project.MavenProject;

/** Prepares what a module's sources import: JNI's headers, and the dependencies. */
public record ImportResolver(DependencyResolver maven, Project project, RoundState round) {
  public Imports prepare(boolean forTests) throws IOException {
    return new Imports(
        isJava(maven.module()) ? List.of(jniHeaders()) : List.of(), dependencies(forTests));
  }

  /** They are built before the module's first goal, so its later goals need not look again. */
  private List<Dependency> dependencies(boolean forTests) throws IOException {
    String key = forTests + " " + maven.module().getDependencies();
    List<Dependency> known = round.dependencies().get(key);
    if (known == null || !known.stream().allMatch(this::isUnpacked)) {
      known = maven.of(project, forTests);
      round.dependencies().put(key, known);
    }
    return known;
  }

  /** False after a clean. */
  private boolean isUnpacked(Dependency dependency) {
    return Files.isDirectory(project.directory().resolve(dependency.folder()));
  }

  public static boolean isJava(MavenProject project) {
    return project.getArtifact() != null
        && "java".equals(project.getArtifact().getArtifactHandler().getLanguage());
  }

  private Path jniHeaders() throws IOException {
    Path folder = project.outputDirectory().resolve("jni");
    Path jdk = Path.of(System.getProperty("java.home"));
    NativeClasses classes =
        new NativeClasses(Path.of(maven.module().getBuild().getOutputDirectory()));
    String stamp =
        classes.fingerprint()
            + Fingerprint.ofInstalled(List.of(jdk.resolve("include/jni.h")))
            + maven.module().getDependencies();
    new DirectorySync(project, "jni", folder)
        .update(stamp, () -> classes.headers(jdk, maven::classPath));
    return folder;
  }
}
