package io.fatbin.cuda.build.selection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.build.errors.Remedies;
import io.fatbin.cuda.driver.Backends;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.options.CompilerChoice;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Reporter;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.clang.NvccDifference;
import io.fatbin.cuda.toolchain.compiler.Nvcc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.codehaus.plexus.util.FileUtils;

/**
 * Chooses between clang and nvcc for the outputs whose {@code compiler} is {@code auto}.
 *
 * <p>An output is built with nvcc exactly if clang's build of it fails and nvcc's does not. Each
 * construct that clang would get wrong is made a failure. So that later builds need not try clang
 * on everything, clang's failure is remembered, and only that is tried again, when its files
 * change.
 */
public final class CompilerSelection {
  /** Ends a goal that has to start again, because one of its outputs takes another compiler. */
  public static final class Changed extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** Runs a reproducer's jobs without logging, and remembers if they fail. */
  @FunctionalInterface
  public interface ReproducerRunner {
    RunSummary run(String name, ReproducerPlan plan) throws IOException;
  }

  /**
   * An output, or its tests, with clang.
   *
   * @param name tells it from the module's others
   * @param libraries those of the build that it links
   */
  public record Candidate(
      String name, Output output, Backends backends, Map<String, BuiltLibrary> libraries) {}

  private final ToolchainResolver toolchains;
  private final ReproducerRunner reproducers;
  private final Reporter reporter;
  private final Map<String, String> reasons;
  private final List<Candidate> withClang = new ArrayList<>();

  public CompilerSelection(
      ToolchainResolver toolchains,
      ReproducerRunner reproducers,
      Map<String, String> reasons,
      Reporter reporter) {
    this.reporter = reporter;
    this.toolchains = toolchains;
    this.reproducers = reproducers;
    this.reasons = reasons;
  }

  /**
   * Gives an output nvcc if it is known to need that, and says so.
   *
   * @param part what the log adds after the toolchain
   */
  public Output select(Candidate candidate, String part) throws IOException {
    Output output = candidate.output();
    Toolchain toolchain = output.toolchain();
    if (toolchain.choice().compiler() != CompilerChoice.AUTO || !toolchain.choice().allowsNvcc()) {
      reporter.infoOnce("Using " + toolchain);
      return output;
    }
    if (toolchain.compiler() instanceof Nvcc) {
      String why = toolchain.passedOver().getFirst().split("\n", 2)[0];
      reporter.infoOnce("Using " + toolchain + ", because no clang suits: " + why);
      return output;
    }
    if (!reasons.containsKey(key(candidate))) {
      Optional<String> flag = flagReason(candidate);
      reasons.put(key(candidate), flag.isPresent() ? flag.get() : rememberedReason(candidate));
    }
    String reason = reasons.getOrDefault(key(candidate), "");
    if (reason.isEmpty()) {
      withClang.add(candidate);
      return output;
    }
    Output nvcc = toolchains.withNvcc(output);
    reporter.infoOnce("Using " + nvcc.toolchain() + part + ", because " + reason);
    return nvcc;
  }

  /** As {@link #select}. The tests of an output that has nvcc have it too. */
  public Output selectForTests(Candidate tests) throws IOException {
    return tests.output().toolchain().compiler() instanceof Nvcc
        ? tests.output()
        : select(tests, ", for the tests");
  }

  /** Says where clang is used. Until its jobs have run, nvcc may take its place. */
  public void announceClang(String why) {
    withClang.forEach(
        candidate -> reporter.infoOnce("Using " + candidate.output().toolchain() + why));
  }

  /** Makes a plan. Throws {@link Changed} if clang refuses settings that nvcc takes. */
  public <T> T plan(Supplier<T> planner) {
    try {
      return planner.get();
    } catch (BuildException refused) {
      reconsiderSettings();
      throw refused;
    }
  }

  private void reconsiderSettings() {
    for (Candidate candidate : withClang) {
      try {
        ReproducerPlan.sources(candidate.backends(), candidate.output());
      } catch (BuildException refused) {
        if (withNvcc(candidate).isPresent()) {
          String message = String.valueOf(refused.getMessage()).replaceFirst("(?s):\n\\s*", ": ");
          throw change(candidate, message.replaceFirst("(?s)\\.?\n.*", ""));
        }
      }
    }
  }

  /** Throws {@link Changed} if nvcc gets past the first failure of a run. */
  public void reconsider(RunSummary run) throws IOException {
    Optional<RunSummary.Message> first =
        run.failures().stream().min(Comparator.comparing(each -> each.label().toString()));
    if (first.isPresent() && Remedies.isLasting(first.get())) {
      reconsider(first.get());
    }
    announceClang(first.isEmpty() ? ", because nothing needs nvcc" : "");
  }

  private void reconsider(RunSummary.Message failure) throws IOException {
    for (Candidate candidate : withClang) {
      Output clang = candidate.output();
      List<Source> sources = ReproducerPlan.sources(candidate.backends(), clang);
      ClangFailure cause = ClangFailure.of(failure, sources, clang.toolchain()).orElse(null);
      Output nvcc = cause == null ? null : withNvcc(candidate).orElse(null);
      if (cause != null && nvcc != null && getsFurther(candidate, nvcc, cause, failure)) {
        // Another output may have a source of the same name.
        Optional<String> reason = reason(candidate, cause);
        if (reason.isPresent()) {
          AtomicFiles.update(memory(candidate), cause.text());
          throw change(candidate, reason.get());
        }
      }
    }
  }

  /** If nvcc fails elsewhere, it is its errors that the user must see. */
  private boolean getsFurther(
      Candidate candidate, Output nvcc, ClangFailure cause, RunSummary.Message failure)
      throws IOException {
    if (failure.text().contains(NvccDifference.NEEDS_NVCC)) {
      return true;
    }
    RunSummary reproducer = reproduce(candidate, nvcc, cause);
    return cause.shownBy(reproducer, nvcc.toolchain()).isEmpty()
        || (!cause.isOfLink() && !ClangFailure.isSharedBy(failure, reproducer));
  }

  private Changed change(Candidate candidate, String reason) {
    reasons.put(key(candidate), reason);
    return new Changed();
  }

  private Optional<String> flagReason(Candidate candidate) {
    Request request = candidate.output().request();
    List<String> flags = request.compilation().flags().forHost();
    request.sources().sets().forEach(set -> flags.addAll(set.compilerArgs()));
    for (String words : flags) {
      for (String flag : words.split("[=,\"\\s]")) {
        Optional<String> reason = NvccDifference.ofFlag(flag, NvccDifference.Handling.NVCC_IF_AUTO);
        if (reason.isPresent()) {
          return reason.filter(text -> withNvcc(candidate).isPresent());
        }
      }
    }
    return Optional.empty();
  }

  private String rememberedReason(Candidate candidate) throws IOException {
    Path memory = memory(candidate);
    if (!memory.toFile().exists()) {
      return "";
    }
    Optional<ClangFailure> cause =
        ClangFailure.parse(new String(Files.readAllBytes(memory), UTF_8));
    try {
      Optional<String> reason =
          cause.isPresent() ? reason(candidate, cause.get()) : Optional.empty();
      if (reason.isPresent() && withNvcc(candidate).isPresent()) {
        return reason.get();
      }
    } catch (BuildException _) {
      // The build itself will meet that, and choose or report.
    }
    Files.deleteIfExists(memory);
    return "";
  }

  /** What clang says when its failure is reproduced; empty if it now gets past it. */
  private Optional<String> reason(Candidate candidate, ClangFailure cause) throws IOException {
    return cause.shownBy(
        reproduce(candidate, candidate.output(), cause), candidate.output().toolchain());
  }

  private RunSummary reproduce(Candidate candidate, Output output, ClangFailure cause)
      throws IOException {
    String name =
        file(candidate) + (output.toolchain().compiler() instanceof Nvcc ? ".nvcc" : ".clang");
    Project project = candidate.backends().context().project();
    Path folder = project.outputDirectory().resolve("state").resolve(name);
    ReproducerPlan plan =
        new ReproducerPlan(candidate.backends(), output, candidate.libraries(), cause, folder);
    RunSummary summary = reproducers.run(name, plan);
    if (summary.failures().isEmpty()) {
      FileUtils.deleteDirectory(project.directory().resolve(folder).toFile());
    }
    return summary;
  }

  /** The output with nvcc, if there is one that takes its settings. */
  private Optional<Output> withNvcc(Candidate candidate) {
    try {
      Output nvcc = toolchains.withNvcc(candidate.output());
      ReproducerPlan.sources(candidate.backends(), nvcc);
      return Optional.of(nvcc);
    } catch (BuildException | IOException _) {
      return Optional.empty();
    }
  }

  private static String key(Candidate candidate) {
    return candidate.name() + candidate.output().request().compiled();
  }

  private static String file(Candidate candidate) {
    return new Digest().add(candidate.name()).finish().substring(0, 16);
  }

  private static Path memory(Candidate candidate) {
    Project project = candidate.backends().context().project();
    return project.stateDirectory().resolve(file(candidate) + ".obstacle");
  }
}
