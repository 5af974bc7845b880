package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.mojo.maven.ArtifactAttacher;
import io.fatbin.cuda.mojo.maven.DependencyResolver;
import io.fatbin.cuda.mojo.parameters.RequestReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/**
 * Does the work of device-compile, fatbin and host-compile as one graph. Libraries on which another
 * module of the reactor depends are also linked and staged, so that it can use them at once.
 */
@Mojo(name = "compile", defaultPhase = LifecyclePhase.COMPILE, threadSafe = true)
public final class CompileMojo extends CudaMojo {
  @Override
  void start() throws IOException {
    runSpeculatively();
  }

  @Override
  protected void run(ModuleBuild build) throws IOException {
    if (isAwaited()) {
      stage(build);
    } else {
      build.build(Stage.COMPILE, List.of());
    }
  }

  /** Maven must still find something, or the Java modules that depend on this one would fail. */
  @Override
  void skipped() throws IOException {
    if (isAwaited() && DependencyResolver.TYPE.equals(project.getPackaging())) {
      Path state = new RequestReader(this).project().stateDirectory();
      Path nothing = Files.createDirectories(state.resolve("skipped"));
      project.getArtifact().setFile(nothing.toFile());
      ArtifactAttacher.attach(project, DependencyResolver.TYPE, "", nothing);
    }
  }
}
