package io.fatbin.cuda.mojo.stages;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.mojo.CudaMojo;
import java.io.IOException;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Bundles the cubins and PTX of each CUDA source into one fatbin. */
@Mojo(name = "fatbin", defaultPhase = LifecyclePhase.COMPILE, threadSafe = true)
public final class FatbinMojo extends CudaMojo {
  @Override
  protected void run(ModuleBuild build) throws IOException {
    build.build(Stage.FATBIN, List.of());
  }
}
