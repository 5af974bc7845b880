package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerBackend;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The backend that compiles C and C++ with GCC, in a build whose CUDA compiler is nvcc. */
public final class GccBackend implements CompilerBackend {
  private final CompilePlan plan;
  private final CompilerPass pass;

  public GccBackend(CompilePlan plan, Language language) {
    this.plan = plan;
    this.pass = GccPasses.pass(plan, language, null, List.of());
  }

  @Override
  public CompilePlan plan() {
    return plan;
  }

  @Override
  public DeviceFormat format() {
    return DeviceFormat.NONE;
  }

  @Override
  public String identity() {
    return pass.tool().identity();
  }

  @Override
  public List<String> editorLine(Source source) {
    return pass.editorLine(source.path());
  }

  @Override
  public Path host(Graph graph, Source source, @Nullable Path embedded, boolean assemble) {
    Label label = new Label("compile", source.name(), "");
    Path output = plan.paths().host(source, assemble ? ".o" : ".s");
    List<String> flags = new ArrayList<>(List.of(assemble ? "-c" : "-S"));
    if (pass.flags().contains("-ffat-lto-objects")) {
      // GCC would name the object's sections at random.
      flags.add("-frandom-seed=" + plan.cuidName(source));
    }
    return graph.output(pass.command(label, flags, source.path(), List.of(), output));
  }
}
