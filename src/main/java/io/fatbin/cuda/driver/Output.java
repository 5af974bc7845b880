package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.compile.OutputPaths;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.toolchain.Toolchain;
import java.nio.file.Path;

/** An executable or library to build: its settings, and the toolchain that was found for it. */
public record Output(Request request, Toolchain toolchain) {
  /** The executable or library that it links, relative to the module. */
  public Path binary(Project project) {
    return OutputPaths.binary(project, request);
  }

  /** The classifier of the artifact that holds it, or empty. */
  public String classifier() {
    return toolchain
        .platform()
        .classifier(request.publishing().classifier(), toolchain.toolkit().version());
  }
}
