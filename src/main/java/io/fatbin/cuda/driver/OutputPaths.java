package io.fatbin.cuda.driver;

import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.Words;
import java.nio.file.Path;

/** Where the files of one output lie, below {@code target/cuda}. */
final class OutputPaths {
  private final Path device;
  private final Path host;
  private final Path link;
  private final Path binary;

  OutputPaths(Project project, Request request) {
    Path work = work(project, request.name());
    device = work.resolve("device");
    host = work.resolve("host");
    link = work.resolve("link-" + Words.of(request.linking().type()));
    binary = binary(project, request);
  }

  static Path work(Project project, String name) {
    return project.outputDirectory().resolve("work").resolve(escape(name));
  }

  static Path binary(Project project, Request request) {
    return project.outputDirectory().resolve(request.linking().type().path(request.name()));
  }

  /** A source's extension stays in the name, so that {@code k.cu} and {@code k.cpp} do not meet. */
  Path device(Source source, String suffix) {
    return device.resolve(escape(source.name()) + suffix);
  }

  Path host(Source source, String suffix) {
    return host.resolve(escape(source.name()) + suffix);
  }

  Path link() {
    return link;
  }

  Path binary() {
    return binary;
  }

  boolean isCompiled(Path file) {
    return file.startsWith(device) || file.startsWith(host);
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
