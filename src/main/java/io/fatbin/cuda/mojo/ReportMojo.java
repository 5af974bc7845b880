package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.driver.DeviceFiles;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.report.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;

/** Builds, and writes a page with each kernel's resources, each image's size and the timeline. */
@Mojo(name = "report", threadSafe = true)
public final class ReportMojo extends CudaMojo {
  @Override
  protected void run(ModuleBuild build) throws IOException {
    build.build(Stage.LINK, List.of());
    Path folder = build.project().outputDirectory().resolve("report");
    List<DeviceFiles> files = build.plan().deviceFiles(folder);
    RunSummary assembled =
        build.runAside(folder, files.stream().flatMap(file -> file.assembler().stream()).toList());
    Path page = Report.write(build.project(), build.outputs(), files, assembled);
    build.reporter().info("Wrote " + page);
  }
}
