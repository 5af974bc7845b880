package io.fatbin.cuda.mojo.stages;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.mojo.CudaMojo;
import java.io.IOException;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Links an executable or a library, with a device link first where the inputs need one. */
@Mojo(name = "link", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true)
public final class LinkMojo extends CudaMojo {
  @Override
  protected void run(ModuleBuild build) throws IOException {
    build.build(Stage.LINK, List.of());
  }
}
