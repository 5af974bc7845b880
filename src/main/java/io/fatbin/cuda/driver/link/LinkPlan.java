package io.fatbin.cuda.driver.link;

import io.fatbin.cuda.model.OutputType;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.toolchain.Toolchain;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * One link to plan.
 *
 * @param directory the module's folder
 * @param folder where the link's partial results go
 * @param relocatable those of the objects that carry relocatable device code
 * @param checks files that must be made before the link may start
 * @param siblings the module's other libraries, by output name
 */
public record LinkPlan(
    Request request,
    Toolchain toolchain,
    Path directory,
    Path folder,
    List<Path> objects,
    List<Path> relocatable,
    List<Path> checks,
    Path output,
    Map<String, Sibling> siblings) {

  /** A library that the same module builds. */
  public record Sibling(Path file, Request request) {}

  String subject() {
    return String.valueOf(output.getFileName());
  }

  boolean shared() {
    return request.linking().type() == OutputType.SHARED;
  }
}
