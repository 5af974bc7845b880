package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.flags.Flag;
import io.fatbin.cuda.driver.flags.FlagFiles;
import io.fatbin.cuda.driver.includes.AssemblerDependencies;
import io.fatbin.cuda.driver.includes.Depfile;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiles with GCC the host C++ that nvcc's front end, cudafe++, wrote for a CUDA source. It
 * compiles and assembles in two jobs, and only the second reads the fatbin: so the first waits for
 * no ptxas, and need not follow an edit to device code.
 *
 * @param own the flags that nvcc gives GCC here
 */
record NvccHostCompile(CompilePlan plan, CompilerPass pass, List<String> own) {
  /**
   * Adds the jobs, and returns the object or the assembly.
   *
   * @param texts the C++, and the stubs that it includes
   * @param header where the stubs seek the fatbin's declaration
   */
  Path add(
      Graph graph,
      Source source,
      List<Path> texts,
      Path header,
      @Nullable Path fatbin,
      boolean assemble) {
    Path assembly = plan.paths().host(source, ".s");
    Path object = plan.paths().host(source, ".o");
    List<Path> embedded = fatbin == null ? List.of() : List.of(fatbin);
    boolean atOnce = assemble && namesFilesAfterOutput(plan.userFlags(null));
    List<Path> inputs = atOnce ? Lists.concat(texts, embedded) : texts;
    List<Path> generated = Lists.concat(texts, List.of(header));
    List<String> step = Lists.concat(Depfile.FLAGS, List.of(atOnce ? "-c" : "-S", "-x", "c++"));
    String declaration =
        fatbin == null
            ? NvccHostSource.NO_DEVICE_CODE
            : NvccHostSource.including(fatbin, plan.request().pipeline().rdc());
    Path compiled =
        graph.output(
            command("lower", source, step, inputs, atOnce ? object : assembly)
                .withText(header, declaration)
                .withScratch(List.of(header))
                .withDependencies(pass.dependencies().apartFrom(generated)));
    if (atOnce || !assemble) {
      return compiled;
    }
    List<Path> parts = Lists.concat(List.of(assembly), embedded);
    AssemblerDependencies dependencies =
        new AssemblerDependencies(
            plan.directory(), assembly, embedded.size(), plan.userFlags(null));
    return graph.output(
        command("assemble", source, List.of("-c", "-x", "assembler"), parts, object)
            .withDependencies(dependencies));
  }

  /** Side files and profiles go by the object's name, which GCC knows only in a single run. */
  private static boolean namesFilesAfterOutput(List<String> flags) {
    return FlagFiles.askForSideFiles(flags)
        || flags.stream()
            .anyMatch(
                flag -> flag.startsWith("-fprofile-") || flag.equals("-fbranch-probabilities"));
  }

  private Command command(
      String verb, Source source, List<String> step, List<Path> inputs, Path output) {
    Label label = new Label(verb, source.name(), CompilerPass.HOST);
    List<String> arguments = Lists.concat(own, GccPasses.codeFlags(plan));
    arguments.addAll(plan.standardFlags(Language.CUDA));
    arguments.addAll(plan.toolchain().toolkit().includeFlags());
    arguments.addAll(plan.prefixMap(plan.userFlags(null)));
    arguments.addAll(withoutPreprocessorFlags(plan.userFlags(null)));
    arguments.addAll(step);
    arguments.addAll(List.of(inputs.getFirst().toString(), "-o", output.toString()));
    return new Command(label, pass.tool(), arguments, inputs, List.of(output));
  }

  /** Macros and forced headers have had their effect, and must not have it twice. */
  private static List<String> withoutPreprocessorFlags(List<String> flags) {
    return Flag.filter(flags, flag -> !flag.isForPreprocessor() && !flag.name().startsWith("-Wp,"));
  }
}
