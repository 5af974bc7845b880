package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.jar.ClassifiedJar;
import io.fatbin.cuda.build.Embedder;
import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.mojo.maven.ArtifactAttacher;
import io.fatbin.cuda.mojo.maven.LaterGoals;
import io.fatbin.cuda.support.BuildException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.maven.model.Build;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Links, and puts the library or the device images among the classes, so that tests see them. */
@Mojo(name = "embed", defaultPhase = LifecyclePhase.PROCESS_CLASSES, threadSafe = true)
public final class EmbedMojo extends CudaMojo {
  @Override
  boolean packsPrebuilt() {
    return true;
  }

  @Override
  protected void run(ModuleBuild build) throws IOException {
    Build folders = project.getBuild();
    Path classes = Path.of(folders.getOutputDirectory());
    Map<String, ClassifiedJar> jars =
        new Embedder(build, folders.getFinalName(), classes)
            .embed(Path.of(folders.getTestOutputDirectory()));
    for (Map.Entry<String, ClassifiedJar> jar : jars.entrySet()) {
      publish(jar.getKey(), jar.getValue());
    }
    ArtifactAttacher.publishDebug(project, build, build.executions()::embeds);
  }

  /** Only the main jar shows what the module means to publish, and any later goal may write it. */
  private void publish(String classifier, ClassifiedJar jar) throws IOException {
    if (ArtifactAttacher.isAwaited(
        session,
        project,
        use -> "jar".equals(use.getType()) && classifier.equals(use.getClassifier()))) {
      ArtifactAttacher.attach(
          project, "jar", classifier, jar.stage(Path.of(project.getBuild().getOutputDirectory())));
    }
    LaterGoals.afterEach(
        session,
        project,
        phase -> {
          File main = project.getArtifact().getFile();
          if (main != null && main.isFile() && main.getName().endsWith(".jar")) {
            jar.follow(main.toPath());
            ArtifactAttacher.attach(project, "jar", classifier, jar.file());
          } else if (phase.matches("install|deploy")) {
            throw new BuildException(
                "The jar with the classifier %s is made from the main jar, but %s has none.\n"
                    + "Let it build a jar without a classifier, or remove classifier.",
                classifier, project.getArtifactId());
          }
        });
  }
}
