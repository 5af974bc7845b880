package io.fatbin.cuda.driver.includes;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A header's name as an {@code #include} gives it, in quotes or in angle brackets. */
public record Include(String name, boolean quoted) {
  /**
   * A pattern for the start of a header's name from Thrust, CUB, libcu++ or cooperative groups.
   * Many projects have a folder named cuda of their own.
   */
  public static final String OF_CUDA_LIBRARIES =
      "<cuda/|[<\"](thrust/|cub/|cuda/std/|cooperative_groups)";

  private static final Pattern DIRECTIVE =
      Pattern.compile(
          "#(?:include|include_next|import|embed) ?(?:<([^>\\x00]+)>|\"([^\"\\x00]+)\").*");
  private static final Pattern MENTION =
      Pattern.compile("(?:^|[(=, ])(?:<([\\w./+-]+)>|\"([\\w./+ -]{1,200})\")(?= ?[),]|$)");

  /** The header of an include directive; empty for another item, or if a macro names the header. */
  public static Optional<Include> of(String item) {
    Matcher directive = DIRECTIVE.matcher(item);
    return directive.matches() ? Optional.of(from(directive)) : Optional.empty();
  }

  /** Whatever in a condition or a macro looks like a header's name, as in {@code __has_include}. */
  static List<Include> mentionedIn(String text) {
    List<Include> found = new ArrayList<>();
    if (text.indexOf('"') >= 0 || (text.indexOf('<') >= 0 && text.indexOf('>') >= 0)) {
      for (Matcher mention = MENTION.matcher(text); mention.find(); ) {
        found.add(from(mention));
      }
    }
    return found;
  }

  private static Include from(Matcher match) {
    return match.group(1) != null
        ? new Include(match.group(1), false)
        : new Include(match.group(2), true);
  }
}
