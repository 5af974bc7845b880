package io.fatbin.cuda.mojo.stages;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.mojo.CudaMojo;
import java.io.IOException;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Compiles each CUDA source to PTX and a cubin, for each arch. */
@Mojo(name = "device-compile", defaultPhase = LifecyclePhase.COMPILE, threadSafe = true)
public final class DeviceCompileMojo extends CudaMojo {
  @Override
  protected void run(ModuleBuild build) throws IOException {
    build.build(Stage.DEVICE_COMPILE, List.of());
  }
}
