package io.fatbin.cuda.driver.link;

import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.options.Strip;
import io.fatbin.cuda.process.Tool;
import java.nio.file.Path;
import java.util.List;

/** Plans the job that splits a linked binary into a stripped one and its debug information. */
public final class Stripper {
  private Stripper() {}

  /** Where a binary's debug information lies. */
  public static Path debugFile(Path binary) {
    return binary.resolveSibling(".debug").resolve(binary.getFileName() + ".debug");
  }

  /** The file that the linker writes. */
  static Path linked(LinkPlan plan) {
    return plan.request().linking().strips() ? plan.folder().resolve("unstripped") : plan.output();
  }

  /** The files that a link ends with. */
  static List<Path> outputs(LinkPlan plan) {
    return plan.request().linking().strips()
        ? List.of(plan.output(), debugFile(plan.output()))
        : List.of(plan.output());
  }

  static Command job(LinkPlan plan) {
    Tool objcopy = plan.toolchain().binutil("objcopy");
    Path linked = linked(plan);
    Path debug = debugFile(plan.output());
    String level = plan.request().linking().strip() == Strip.ALL ? "--strip-all" : "--strip-debug";
    Label label = plan.label("strip", "");
    return new Command(
            label,
            objcopy,
            List.of(level, linked.toString(), plan.output().toString()),
            List.of(linked),
            List.of(plan.output()))
        .and(
            new Command(
                label,
                objcopy,
                List.of("--only-keep-debug", linked.toString(), debug.toString()),
                List.of(),
                List.of(debug)));
  }
}
