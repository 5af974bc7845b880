package io.fatbin.cuda.toolchain.compiler;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import io.fatbin.cuda.toolchain.toolkit.ToolkitPrograms;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A toolkit's nvcc. The plugin only asks it for its commands, and runs those itself. */
public record Nvcc(Tool tool, Tool frontEnd, Tool deviceCompiler, String version)
    implements Compiler {
  private static final Pattern VERSION = Pattern.compile(", V([\\d.]+)");

  static Nvcc of(Toolkit toolkit, ToolkitPrograms programs, ToolProbes probes) {
    Tool nvcc = programs.get("nvcc");
    Matcher version = VERSION.matcher(probes.ask(nvcc, List.of("--version")).text());
    String libdevice = toolkit.libdevice().resolveSibling("").toString();
    Map<String, String> environment = Map.of("PWD", Gcc.HERE, "NVVMIR_LIBRARY_DIR", libdevice);
    return new Nvcc(
        nvcc,
        programs.get("cudafe++").with(environment),
        programs.get("cicc").with(environment),
        version.find() ? version.group(1) : toolkit.version());
  }

  @Override
  public String title() {
    return "nvcc " + version;
  }

  @Override
  public boolean takesNvccFlags() {
    return true;
  }

  @Override
  public String identity() {
    return tool.identity() + frontEnd.identity() + deviceCompiler.identity();
  }

  @Override
  public String toString() {
    return title() + " (" + tool.executable() + ")";
  }
}
