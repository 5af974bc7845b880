package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.ModuleBuild;
import java.io.IOException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Builds each program in src/test/cuda, with the module's code. */
@Mojo(name = "test-compile", defaultPhase = LifecyclePhase.TEST_COMPILE, threadSafe = true)
public final class TestCompileMojo extends AbstractTestMojo {
  @Override
  protected void run(ModuleBuild build) throws IOException {
    compile(build);
  }
}
