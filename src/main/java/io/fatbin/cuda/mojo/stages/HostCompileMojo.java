package io.fatbin.cuda.mojo.stages;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.mojo.CudaMojo;
import java.io.IOException;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Compiles each source to a host object. That of a CUDA source embeds its device code. */
@Mojo(name = "host-compile", defaultPhase = LifecyclePhase.COMPILE, threadSafe = true)
public final class HostCompileMojo extends CudaMojo {
  @Override
  protected void run(ModuleBuild build) throws IOException {
    build.build(Stage.HOST_COMPILE, List.of());
  }
}
