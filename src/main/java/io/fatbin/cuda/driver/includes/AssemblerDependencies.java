package io.fatbin.cuda.driver.includes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.driver.flags.FlagFiles;
import io.fatbin.cuda.engine.graph.DependencyParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The dependency parser of a job that assembles a compiler's assembly or IR. That text may stay the
 * same while a file changes that its inline assembly names.
 *
 * @param text the assembly or IR
 * @param declared how many of its directives name an input of the job
 */
public record AssemblerDependencies(Path directory, Path text, int declared, List<String> userFlags)
    implements DependencyParser {
  private static final Pattern DIRECTIVE =
      Pattern.compile("\\.inc(bin|lude)(\\s|\\\\09)*(\"|\\\\22)");

  @Override
  public Dependencies read(String report, Set<Path> covered) throws IOException {
    long directives =
        DIRECTIVE.matcher(Files.readString(directory.resolve(text), ISO_8859_1)).results().count();
    return new Dependencies(
        List.of(new Group(FlagFiles.namedBy(userFlags, directory), List::of)),
        directives <= declared && !FlagFiles.askForSideFiles(userFlags));
  }
}
