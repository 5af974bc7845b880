package io.fatbin.cuda.build.selection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.binary.LaunchStubs;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.device.Demangler;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.toolchain.Toolchain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A failure of clang's build, cut down to what it takes to repeat it with either compiler.
 *
 * @param job the job that failed; for a link, its subject is a source that uses the symbol, if
 *     known
 * @param symbol for a link, the unqualified name that is undefined; else empty
 */
public record ClangFailure(Label job, String symbol) {
  private static final Set<String> OF_SOURCE = Set.of("compile", "assemble", "bundle", "check");
  private static final Pattern LAMBDA = Pattern.compile("_Z\\S*(Ul\\w+E\\d*_|\\$_\\d)");
  private static final Pattern UNDEFINED =
      Pattern.compile(
          "[Uu]ndefined reference to [`']([^'\\n"
              + "]+)'|undefined (?:hidden )?symbol: (.+)|'([^'\\n"
              + "]+)' not declared __global__");
  private static final Pattern ERROR =
      Pattern.compile("(?m)^(?:(\\S.*?:\\d{1,9})(?::\\d+)?: )?.*?(?:error|fatal)\\s*: (.*)");

  /** Reduces a failed job of an output with these sources; empty if nvcc cannot do better. */
  public static Optional<ClangFailure> of(
      RunSummary.Message failure, List<Source> sources, Toolchain toolchain) {
    Label job = failure.label();
    // Nvcc builds a kernel that only the host sees, and leaves the failure to the GPU. But clang
    // may number a source's lambdas differently in two passes.
    if (job.verb().equals("check") && !LAMBDA.matcher(failure.text()).find()) {
      return Optional.empty();
    }
    if (OF_SOURCE.contains(job.verb())) {
      return sources.stream()
          .filter(source -> source.name().equals(job.subject()))
          .findFirst()
          .map(source -> new ClangFailure(job, ""));
    }
    ToIntFunction<Source> mention =
        source -> failure.text().indexOf(source.path().getFileName() + ".o");
    String user =
        sources.stream()
            .filter(source -> mention.applyAsInt(source) >= 0)
            .min(Comparator.comparingInt(mention))
            .map(Source::name)
            .orElse("");
    return undefined(failure, toolchain).stream()
        .findFirst()
        .map(symbol -> new ClangFailure(new Label(job.verb(), user, ""), symbol));
  }

  public boolean isOfLink() {
    return !symbol.isEmpty();
  }

  /** Whether the host's side alone shows it. */
  boolean isOfHost() {
    return job.verb().equals("link") || job.variant().equals(CompilerPass.HOST);
  }

  /** Whether a source takes part: it failed, or uses the symbol, or may define it. */
  boolean involves(Source source, Path directory) {
    try {
      return source.name().equals(job.subject())
          || (isOfLink()
              && Files.readString(directory.resolve(source.path()), ISO_8859_1).contains(symbol));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Describes this failure in one line, as a reproducer shows it; empty if that got past it. */
  public Optional<String> shownBy(RunSummary reproducer, Toolchain toolchain) {
    for (RunSummary.Message failure : reproducer.failures()) {
      if (!isOfLink()) {
        Matcher error = ERROR.matcher(Demangler.apply(failure.text(), toolchain));
        String reason = "clang cannot build " + job.subject();
        if (error.find()) {
          reason += ": " + (error.group(1) == null ? "" : error.group(1) + ": ") + error.group(2);
        }
        return Optional.of(reason);
      }
      if (undefined(failure, toolchain).contains(symbol)) {
        String place = job.subject().isEmpty() ? "" : " in " + job.subject();
        return Optional.of("clang leaves " + symbol + " undefined" + place);
      }
    }
    return Optional.empty();
  }

  /** Whether nvcc fails where clang did, give or take a line: then the source is at fault. */
  public static boolean isSharedBy(RunSummary.Message ofClang, RunSummary ofNvcc) {
    Matcher error = ERROR.matcher(ofClang.text());
    if (!error.find() || error.group(1) == null) {
      return true;
    }
    int colon = error.group(1).lastIndexOf(':');
    String file = error.group(1).substring(error.group(1).lastIndexOf('/') + 1, colon);
    long line = Long.parseLong(error.group(1).substring(colon + 1));
    Pattern near =
        Pattern.compile(
            Pattern.quote(file) + "[:(](" + (line - 1) + "|" + line + "|" + (line + 1) + ")[:)]");
    return ofNvcc.failures().stream().anyMatch(failure -> near.matcher(failure.text()).find());
  }

  /** The compilers spell a symbol differently, but for its last name. */
  private static List<String> undefined(RunSummary.Message failure, Toolchain toolchain) {
    List<String> symbols =
        UNDEFINED
            .matcher(failure.text())
            .results()
            .map(each -> each.group(each.group(1) != null ? 1 : each.group(2) != null ? 2 : 3))
            .distinct()
            .toList();
    List<String> names = new ArrayList<>();
    for (String symbol : Demangler.names(symbols, toolchain)) {
      String name = symbol.replace(LaunchStubs.PREFIX, "").replace("(anonymous namespace)", "");
      String longer = "";
      while (!name.equals(longer)) {
        longer = name;
        name = name.replaceAll("<[^<>]*>|\\[[^]]*]", "");
      }
      names.add(name.replaceFirst("\\(.*", "").replaceFirst("^.*?(\\w+)\\W*$", "$1"));
    }
    return names;
  }

  /** A text from which {@link #parse} gives this again. */
  public String text() {
    return String.join("\0", job.verb(), job.subject(), job.variant(), symbol);
  }

  public static Optional<ClangFailure> parse(String text) {
    String[] parts = text.split("\0", -1);
    return parts.length == 4
        ? Optional.of(new ClangFailure(new Label(parts[0], parts[1], parts[2]), parts[3]))
        : Optional.empty();
  }
}
