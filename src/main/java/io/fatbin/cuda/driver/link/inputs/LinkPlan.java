package io.fatbin.cuda.driver.link.inputs;

import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.toolchain.Toolchain;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Everything that is needed to plan the link of one executable or library.
 *
 * @param folder where the link's partial results go
 * @param relocatable those of the objects that carry relocatable device code
 * @param checks files that must be made before the link may start
 * @param libraries those of the build, by name
 * @param mixed whether some objects are from clang and some from nvcc
 */
public record LinkPlan(
    Request request,
    Toolchain toolchain,
    Project project,
    Path folder,
    List<Path> objects,
    Map<Path, DeviceFormat> relocatable,
    List<Path> checks,
    Path output,
    Map<String, BuiltLibrary> libraries,
    boolean mixed) {

  public Path directory() {
    return project.directory();
  }

  /** A text that no other link of any module has. */
  public String id() {
    return project.id() + " " + output;
  }

  /** The output's file name, by which messages name the link. */
  public String subject() {
    return String.valueOf(output.getFileName());
  }

  public Label label(String verb, String variant) {
    return new Label(verb, subject(), variant);
  }

  public boolean shared() {
    return request.linking().type() == OutputType.SHARED;
  }
}
