package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.build.NativeTests;
import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.mojo.maven.ArtifactAttacher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/**
 * Packs the native tests, the libraries that they need and the script run-tests into a zip, for a
 * machine that has a GPU driver and no toolkit or Java.
 */
@Mojo(name = "test-bundle", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true)
public final class TestBundleMojo extends AbstractTestRunMojo {
  private static final String CLASSIFIER = "cuda-tests";

  @Override
  boolean hasWork() {
    boolean hasTests = super.hasWork();
    if (!hasTests) {
      getLog().info("There is no test bundle, since no native test is built.");
    }
    return hasTests;
  }

  @Override
  protected void run(ModuleBuild build) throws IOException {
    List<TestPlan.Program> programs = select(compile(build));
    if (!programs.isEmpty()) {
      String name = project.getBuild().getFinalName() + "-" + CLASSIFIER + ".zip";
      Path zip = new NativeTests(build).bundle(programs, launch(), name);
      ArtifactAttacher.attach(project, "zip", CLASSIFIER, zip);
    }
  }
}
