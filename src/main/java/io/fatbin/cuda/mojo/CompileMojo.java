package io.fatbin.cuda.mojo;

import io.fatbin.cuda.driver.Stage;
import java.io.IOException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Does the work of device-compile, fatbin and host-compile as one graph. */
@Mojo(name = "compile", defaultPhase = LifecyclePhase.COMPILE, threadSafe = true)
public final class CompileMojo extends CudaMojo {
  @Override
  void run(ModuleBuild build) throws IOException {
    build.build(Stage.COMPILE);
  }
}
