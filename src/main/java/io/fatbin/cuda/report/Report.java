package io.fatbin.cuda.report;

import io.fatbin.cuda.driver.DeviceFiles;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.device.Demangler;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.ClasspathText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.codehaus.plexus.util.FileUtils;

/** Writes report.html, the page about a build's kernels, device images and timeline. */
public final class Report {

  private Report() {}

  /**
   * Writes the page about outputs that have been built.
   *
   * @param assembled the run of each file's assembler
   */
  public static Path write(
      Project project, List<Output> outputs, List<DeviceFiles> files, RunSummary assembled)
      throws IOException {
    Path folder = project.directory().resolve(project.outputDirectory());
    Map<String, String> parts =
        Map.of(
            "TITLE", Html.text(project.id()),
            "TOOLCHAINS",
                outputs.stream()
                    .map(output -> Html.text(output.request().name() + ": " + output.toolchain()))
                    .distinct()
                    .collect(Collectors.joining("<br>")),
            "KERNELS", kernels(outputs, files, assembled),
            "IMAGES", images(project, files),
            "TIMELINE", Timeline.of(folder.resolve("trace.json")));
    AtomicFiles.update(
        folder.resolve("report.html"), ClasspathText.filled(Report.class, "report.html", parts));
    return folder.resolve("report.html");
  }

  private static String kernels(
      List<Output> outputs, List<DeviceFiles> files, RunSummary assembled) {
    Map<Label, String> logs = new HashMap<>();
    assembled.messages().forEach(message -> logs.put(message.label(), message.text()));
    KernelTable table = new KernelTable();
    for (DeviceFiles file : files) {
      String source = (outputs.size() > 1 ? file.output() + ": " : "") + file.source();
      Kernel.parse(file.assembler().map(command -> logs.get(command.label())).orElse(""))
          .forEach(kernel -> table.add(source, file.arch(), kernel));
    }
    List<String> names = table.names();
    return table.html(
        names.isEmpty() ? names : Demangler.names(names, outputs.getFirst().toolchain()));
  }

  private static String images(Project project, List<DeviceFiles> files) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    for (DeviceFiles file : files) {
      for (Path image : file.images()) {
        String kind = FileUtils.extension(image.toString());
        long size = Files.size(project.directory().resolve(image));
        rows.add(List.of(file.source(), file.output(), file.arch(), kind, size));
      }
    }
    return Html.table("images", List.of("Source", "Output", "Arch", "Kind", "Bytes"), rows);
  }
}
