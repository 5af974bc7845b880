package io.fatbin.cuda.build.errors;

import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.support.Lists;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Merges the tools' diagnostics, so that one that several passes gave is shown once. */
final class DiagnosticMerger {
  private static final String INCLUDED_FROM = "In file included from ";
  private static final Pattern HEAD =
      Pattern.compile(
          "\\S.*?: (?:fatal )?(?:catastrophic )?(error|warning|note|remark)(?: #\\d+(?:-D)?)?: .*");
  private static final Pattern TALLY =
      Pattern.compile(
          "\\d+ (warning|error)s?( and \\d+ errors?)? generated.*|.*error: linker command"
              + " failed.*|\\d+ (catastrophic )?errors? detected in the compilation of .*|Remark:"
              + " The warnings can be suppressed.*|[cC]ompilation terminated\\.");

  /** Where nvcc's front end says that something is. */
  private static final Pattern NVCC_PLACE =
      Pattern.compile("(?m)^(\\S.*?)\\((\\d+)\\): (?=(catastrophic )?error|warning|note|remark)");

  private static final Pattern RELATIVE_PLACE =
      Pattern.compile(
          "(?m)^(" + INCLUDED_FROM + ")?([^/\\s][^:\\n]*)(?=:\\d+:|: (?:error|warning):)");

  /** One diagnostic with its notes, and the passes that gave it. */
  record Diagnostic(String text, boolean error, boolean warning, Set<String> variants) {
    /** The text, with the passes named at the end of its first diagnostic line. */
    String render() {
      if (variants.isEmpty()) {
        return text;
      }
      List<String> lines = new ArrayList<>(text.lines().toList());
      int head = 0;
      while (head < lines.size() - 1 && lines.get(head).startsWith(INCLUDED_FROM)) {
        head++;
      }
      lines.set(head, lines.get(head) + " (" + Lists.join(variants) + ")");
      return String.join("\n", lines);
    }
  }

  private DiagnosticMerger() {}

  /**
   * Merges the messages.
   *
   * @param directory where relative paths start; they are made absolute, for editors and for a
   *     reactor
   */
  static List<Diagnostic> merge(List<RunSummary.Message> messages, Path directory) {
    List<RunSummary.Message> ordered = new ArrayList<>(messages);
    ordered.sort(
        Comparator.comparing((RunSummary.Message message) -> message.label().subject())
            .thenComparingInt(message -> message.label().variant().length())
            .thenComparing(message -> message.label().variant()));
    Map<String, Diagnostic> merged = new LinkedHashMap<>();
    // The passes of a source mostly print the same.
    Map<String, List<String>> blocks = new HashMap<>();
    for (RunSummary.Message message : ordered) {
      for (String block : blocks.computeIfAbsent(message.text(), DiagnosticMerger::split)) {
        Diagnostic diagnostic = merged.get(block);
        if (diagnostic == null) {
          boolean warning = block.contains("warning");
          boolean error =
              message.failed()
                  && (block.contains("error")
                      || !warning
                      || block.lines().noneMatch(line -> HEAD.matcher(line).matches()));
          diagnostic =
              new Diagnostic(absolute(block, directory), error, warning, new LinkedHashSet<>());
          merged.put(block, diagnostic);
        }
        if (!message.label().variant().isEmpty()) {
          diagnostic.variants().add(message.label().variant());
        }
      }
    }
    return List.copyOf(merged.values());
  }

  /** A new block starts at each error or warning, with the include stack above it. */
  private static List<String> split(String log) {
    List<String> blocks = new ArrayList<>();
    StringBuilder block = new StringBuilder();
    StringBuilder stack = new StringBuilder();
    String placed = log.contains("): ") ? NVCC_PLACE.matcher(log).replaceAll("$1:$2: ") : log;
    for (String line : placed.lines().toList()) {
      Matcher head = HEAD.matcher(line);
      if (line.startsWith(INCLUDED_FROM)) {
        stack.append(line).append('\n');
      } else if (!TALLY.matcher(line).matches()) {
        if (head.matches() && !head.group(1).equals("note")) {
          blocks.add(block.toString().stripTrailing());
          block.setLength(0);
        }
        block.append(stack).append(line).append('\n');
        stack.setLength(0);
      }
    }
    blocks.add(block.append(stack).toString().stripTrailing());
    blocks.removeIf(String::isBlank);
    return blocks;
  }

  private static String absolute(String block, Path directory) {
    Matcher places = RELATIVE_PLACE.matcher(block);
    return places.replaceAll(place -> Matcher.quoteReplacement(absolute(place, directory)));
  }

  private static String absolute(MatchResult place, Path directory) {
    File file = new File(directory.toFile(), place.group(2));
    String prefix = Objects.toString(place.group(1), "");
    return file.isFile() ? prefix + file.toPath().normalize() : place.group();
  }
}
