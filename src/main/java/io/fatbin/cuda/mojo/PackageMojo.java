package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.mojo.maven.ArtifactAttacher;
import java.io.IOException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Packs the module's binaries, public headers and build record into a zip, its Maven artifact. */
@Mojo(name = "package", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true)
public final class PackageMojo extends CudaMojo {
  @Override
  protected void run(ModuleBuild build) throws IOException {
    ArtifactAttacher.packager(project, build)
        .pack()
        .forEach(zip -> ArtifactAttacher.publish(project, zip));
    ArtifactAttacher.publishDebug(project, build, build.executions()::publishes);
  }
}
