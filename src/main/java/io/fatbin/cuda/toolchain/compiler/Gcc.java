package io.fatbin.cuda.toolchain.compiler;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.BuildException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An installed GCC. */
public record Gcc(Tool tool, Path folder) {
  /**
   * GCC and NVIDIA's compilers take this for the working directory, and write it into debug
   * information in place of the checkout's path.
   */
  public static final String HERE = "/proc/self/cwd";

  private static final int OLDEST = 7;
  private static final int NEWEST = 20;

  /** Asks a program, given by path or by name, what it is; empty if it is no GCC. */
  public static Optional<Gcc> probe(String compiler, Machine machine, ToolProbes probes) {
    for (Path gcc :
        compiler.contains("/") ? List.of(Path.of(compiler)) : machine.programs(compiler)) {
      ProcessRunner.Exit exit = probes.ask(Tool.of(gcc), List.of("-print-libgcc-file-name"));
      if (exit.succeeded() && exit.out().startsWith("/") && !Machine.isCompilerCache(gcc)) {
        Path folder = Folders.real(Path.of(exit.out().strip()).resolveSibling(""));
        Map<String, String> environment = machine.compilerVariables();
        environment.put("PWD", HERE);
        String identity = Fingerprint.ofInstalled(List.of(gcc, folder.resolve("libgcc.a")));
        return Optional.of(new Gcc(new Tool(gcc, identity, environment), folder));
      }
    }
    return Optional.empty();
  }

  /** The GCC that the pom names. */
  public static Gcc named(String compiler, Machine machine, ToolProbes probes) {
    Optional<Gcc> gcc = probe(compiler, machine, probes);
    if (gcc.isEmpty()) {
      throw new BuildException(
          "hostCompiler is %s, which is no working GCC.\n"
              + "Set it to a g++, such as /usr/bin/g++-12, or remove it.",
          compiler);
    }
    return gcc.get();
  }

  /** The names under which a GCC for a triple may be on PATH: the default one, then the newest. */
  public static List<String> names(String triple) {
    String name =
        (triple.isEmpty() ? "" : triple.replaceFirst("-(unknown|pc)-", "-") + "-") + "g++";
    List<String> names = new ArrayList<>(List.of(name));
    for (int major = NEWEST; major >= OLDEST; major--) {
      names.add(name + "-" + major);
    }
    return names;
  }
}
