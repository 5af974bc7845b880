package io.fatbin.cuda.driver.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.FatbinSection;
import io.fatbin.cuda.binary.InitArray;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.flags.FlagFiles;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Compiles the host's side of a CUDA source that registers a fatbin of its own. Where it can, it
 * compiles with an empty fatbin, and a second job embeds the real one: so the host's pass waits for
 * no device's.
 */
final class ClangHostCompile {
  private static final String REGISTRATION = "__cuda_module_ctor";

  /** After the runtime's own constructor, and before all that have no priority. */
  private static final int PRIORITY = 65534;

  /** With these, an object holds its fatbin's size, or a second copy of it. */
  private static final Pattern NEEDS_FATBIN = Pattern.compile("-f(sanitize|embed-bitcode|lto)");

  private final CompilePlan plan;
  private final ClangPasses passes;
  private final DeviceFormat format;
  private final NvccMacroCheck macroCheck;
  private final boolean embedsLater;

  ClangHostCompile(
      CompilePlan plan, ClangPasses passes, DeviceFormat format, NvccMacroCheck macroCheck) {
    this.plan = plan;
    this.passes = passes;
    this.format = format;
    this.macroCheck = macroCheck;
    List<String> flags = ResponseFiles.expand(plan.userFlags(null), plan.directory());
    // Side files are named after the object.
    embedsLater =
        !plan.toolchain().platform().isApple()
            && !FlagFiles.askForSideFiles(flags)
            && passes.pass(null).frontEnd().stream()
                .noneMatch(flag -> NEEDS_FATBIN.matcher(flag).lookingAt());
  }

  /** Adds the jobs, and returns the object or the assembly. */
  Path add(Graph graph, Source source, Path fatbin, boolean assemble) {
    if (!assemble || !embedsLater) {
      return graph.output(checked(passes.host(source, format, fatbin, assemble)));
    }
    List<String> flags =
        Lists.concat(List.of("-c"), ClangPasses.embedding(format, Path.of("/dev/null")));
    Path object = plan.paths().host(source, ".nofatbin.o");
    graph.add(checked(passes.compile(source, null, flags, List.of(), object)));
    Path directory = plan.directory();
    return graph.output(
        new JavaTask(
            new Label("embed", source.name(), ""),
            "",
            List.of(object, fatbin),
            List.of(plan.paths().host(source, ".o")),
            outputs -> {
              byte[] images = Files.readAllBytes(directory.resolve(fatbin));
              Files.write(
                  outputs.getFirst(),
                  FatbinSection.filled(Bytes.of(directory.resolve(object)), images));
              return "";
            }));
  }

  private Command checked(Command compile) {
    return macroCheck
        .after(compile)
        .withPostProcessor(
            "registers before any initializer runs", ClangHostCompile::registeringEarly);
  }

  /** Clang registers a source's kernels after its initializers, which may launch them. */
  private static String registeringEarly(String object) {
    return new String(
        InitArray.withPriority(object.getBytes(ISO_8859_1), REGISTRATION, PRIORITY), ISO_8859_1);
  }
}
