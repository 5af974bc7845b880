package io.fatbin.cuda.driver.compile;

import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import java.nio.file.Path;

/** Where the files of one output lie, below {@code target/cuda}. */
public record OutputPaths(Path work) {
  public static OutputPaths of(Project project, String name) {
    return new OutputPaths(project.outputDirectory().resolve("work").resolve(escape(name)));
  }

  public static OutputPaths forTests(Project project) {
    return new OutputPaths(project.outputDirectory().resolve("test-work"));
  }

  public static Path binary(Project project, Request request) {
    return project.outputDirectory().resolve(request.linking().type().path(request.name()));
  }

  /** A source's extension stays in the name, so that {@code k.cu} and {@code k.cpp} do not meet. */
  public Path device(Source source, String suffix) {
    return work.resolve("device/" + escape(source.name()) + suffix);
  }

  public Path device(Source source, GpuArch arch, String extension) {
    return device(source, "." + arch + "." + extension);
  }

  public Path host(Source source, String suffix) {
    return work.resolve("host/" + escape(source.name()) + suffix);
  }

  /** The folder for the partial results of one link. */
  public Path link(String name) {
    return work.resolve("link-" + escape(name).replace("/", "%2F"));
  }

  public boolean isCompiled(Path file) {
    return file.startsWith(work.resolve("device")) || file.startsWith(work.resolve("host"));
  }

  /** Fatbinary splits its arguments at commas, and NVIDIA's tools drop quotes and backslashes. */
  private static String escape(String name) {
    return name.replace("%", "%25")
        .replace(",", "%2C")
        .replace("\"", "%22")
        .replace("\\", "%5C")
        .replace("=", "%3D");
  }
}
