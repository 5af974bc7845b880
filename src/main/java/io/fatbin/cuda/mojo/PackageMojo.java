package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.ZipContents;
import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Packs the module's binaries, public headers and build record into a zip, its Maven artifact. */
@Mojo(name = "package", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true)
public final class PackageMojo extends CudaMojo {
  @Override
  void run(ModuleBuild build) throws IOException {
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
    Project module = build.project();
    if (packed.isEmpty() && !build.outputs().isEmpty()) {
      for (String classifier : ArtifactAttacher.byClassifier(project, build.outputs()).keySet()) {
        Files.deleteIfExists(module.directory().resolve(zip(module, classifier)));
      }
      return;
    }
    ModulePlan plan = build.plan();
    for (Map.Entry<String, List<Output>> group :
        ArtifactAttacher.byClassifier(project, packed).entrySet()) {
      Path zip = zip(module, group.getKey());
      ZipContents contents = new ZipContents(module, plan, group.getValue());
      build.run(
          "package " + group.getKey(),
          plan.fingerprint() + zip + contents.fingerprint(),
          graph -> {
            plan.fill(graph, Stage.LINK, List.of());
            graph.add(contents.zip(zip));
            return List.of(zip);
          });
      ArtifactAttacher.publish(project, group.getKey(), module.directory().resolve(zip), contents);
    }
  }

  private Path zip(Project module, String classifier) {
    return module
        .buildDirectory()
        .resolve(
            project.getBuild().getFinalName()
                + (classifier.isEmpty() ? "" : "-" + classifier)
                + ".zip");
  }
}
