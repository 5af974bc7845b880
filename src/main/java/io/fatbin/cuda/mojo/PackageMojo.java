package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.PackageZip;
import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.Stage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.project.MavenProjectHelper;

/** Packs the module's binaries, public headers and build record into a zip, its Maven artifact. */
@Mojo(name = "package", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true)
public final class PackageMojo extends CudaMojo {
  @Inject MavenProjectHelper helper;

  @Override
  void run(ModuleBuild build) throws IOException {
    boolean main = "cuda".equals(project.getPackaging());
    Path zip =
        build
            .project()
            .buildDirectory()
            .resolve(project.getBuild().getFinalName() + (main ? "" : "-cuda") + ".zip");
    File file = build.project().directory().resolve(zip).toFile();
    List<Output> packed = new ArrayList<>();
    for (Output output : build.outputs()) {
      if (!output.request().pipeline().complete()) {
        build
            .reporter()
            .info(
                output.request().name() + " is not packed: that takes mode=full and emit=binary.");
      } else if (build.executions().publishes(output.request())) {
        packed.add(output);
      }
    }
    if (packed.isEmpty()) {
      Files.deleteIfExists(file.toPath());
      return;
    }
    ModulePlan plan = build.plan();
    PackageZip archive = new PackageZip(build.project(), packed, zip);
    build.run(
        "package",
        plan.fingerprint() + archive.fingerprint(),
        graph -> {
          plan.fill(graph, Stage.LINK, List.of());
          graph.add(archive.job());
          return List.of(zip);
        });
    if (main) {
      project.getArtifact().setFile(file);
    } else {
      helper.attachArtifact(project, "zip", "cuda", file);
    }
  }
}
