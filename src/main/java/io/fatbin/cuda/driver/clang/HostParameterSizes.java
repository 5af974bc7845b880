package io.fatbin.cuda.driver.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.binary.LaunchStubs;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.device.ParameterCheck;
import io.fatbin.cuda.driver.includes.ProjectHeaders;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The sizes of a source's kernel parameters on the host. No object of clang's tells them, so this
 * runs the host's front end again, for CUDA 9's launches, whose stubs pass each size.
 */
record HostParameterSizes(CompilePlan plan, ClangPasses passes) {
  private static final Pattern PART =
      Pattern.compile("(?m)^define [^@\\n]*@([\\w$]+)|@cudaSetupArgument\\(ptr [^,]+, i64 (\\d+),");

  /** What lets a text mean one thing to the host and another to a device. */
  private static final Pattern ONE_SIDED =
      Pattern.compile("__CUDA_ARCH|__NVPTX__|NV_IS_|long double");

  Map<ParameterCheck.Parameter, Long> of(Source source, Path ir) throws IOException {
    Map<ParameterCheck.Parameter, Long> sizes = new HashMap<>();
    if (!mayDiffer(source)) {
      return sizes;
    }
    CompilerPass host = passes.pass(null);
    List<String> flags =
        Lists.concat(host.flags(), CompilerPass.UNOPTIMIZED_IR, passes.remapped().flags(source));
    flags.addAll(
        List.of("-w", "-g0", "-D__CUDA_MAVEN_OLD_LAUNCHES", "-Xclang", "-target-sdk-version=9.0"));
    flags.addAll(List.of(source.path().toString(), "-o", ir.toString()));
    List<String> preamble = passes.hostPreamble(source);
    ProcessRunner.Exit exit = plan.toolchain().run(host.tool(), Lists.concat(flags, preamble));
    if (!exit.succeeded() && !preamble.isEmpty()) {
      exit = plan.toolchain().run(host.tool(), flags);
    }
    if (!exit.succeeded()) {
      throw new BuildException(exit.text());
    }
    List<String> kernels = List.of();
    int index = 0;
    for (Matcher part = PART.matcher(Files.readString(ir, ISO_8859_1)); part.find(); ) {
      if (part.group(1) != null) {
        kernels = LaunchStubs.kernelsOf(part.group(1));
        index = 0;
      } else {
        for (String kernel : kernels) {
          sizes.put(new ParameterCheck.Parameter(kernel, index), Long.parseLong(part.group(2)));
        }
        index++;
      }
    }
    return sizes;
  }

  /** False if every pass has the same flags and reads the same text. */
  private boolean mayDiffer(Source source) throws IOException {
    Request.Flags flags = plan.options().flags();
    List<String> oneSided = Lists.concat(flags.host(), flags.device());
    flags.arch().values().forEach(oneSided::addAll);
    String changesLayout = "(?s)-[DUIi].*|-f(no-)?(pack|short|ms-).*|-m(ms-|align|long).*";
    if (oneSided.stream().anyMatch(flag -> flag.matches(changesLayout))
        || flags.compiler().stream().anyMatch(flag -> flag.matches("(?s)-[Ii].*|@.*"))
        || isOneSided(plan.userFlags(null).toString())) {
      return true;
    }
    List<Path> folders = List.copyOf(plan.context().includeDirectories(plan.request()));
    ProjectHeaders headers = new ProjectHeaders(plan.context().texts(), folders);
    for (Path file : headers.closure(source.path())) {
      if (headers.computesIncludes(file)
          || isOneSided(Files.readString(plan.directory().resolve(file), ISO_8859_1))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isOneSided(String text) {
    return ONE_SIDED.matcher(text).find();
  }
}
