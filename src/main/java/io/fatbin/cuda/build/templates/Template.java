package io.fatbin.cuda.build.templates;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.support.BuildException;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in a template in the syntax of CMake's {@code configure_file}.
 *
 * @param name the file, for messages
 * @param variables the value of each variable that is defined
 */
record Template(String name, Function<String, Optional<String>> variables) {
  private static final Pattern DEFINE =
      Pattern.compile("#([ \\t]*)cmakedefine(01)?([ \\t]+)(\\w*)");
  private static final Pattern VARIABLE =
      Pattern.compile("@([\\w/.+-]+)@|\\$(ENV)?\\{([\\w/.+-]+)}");
  private static final Pattern FALSE =
      Pattern.compile("(?i:|0|off|no|false|n|ignore)|(.*-)?NOTFOUND");

  /** The text's own bytes stay as they are, in any encoding; values are written in UTF-8. */
  byte[] fill(byte[] template) {
    String text = new String(template, ISO_8859_1);
    StringBuilder filled = new StringBuilder();
    int number = 0;
    for (String line : text.lines().toList()) {
      filled.append(substitute(define(line), ++number)).append('\n');
    }
    return filled.toString().getBytes(ISO_8859_1);
  }

  private String define(String line) {
    Matcher define = DEFINE.matcher(line);
    if (!define.find()) {
      return line;
    }
    boolean on = !FALSE.matcher(variables.apply(define.group(4)).orElse("")).matches();
    String defined = define.replaceFirst("#$1define$3$4");
    define.find(0);
    if (define.group(2) != null) {
      return defined + (on ? " 1" : " 0");
    }
    return on ? defined : "/* #undef " + define.group(4) + " */";
  }

  private String substitute(String line, int number) {
    return VARIABLE
        .matcher(line)
        .replaceAll(use -> {
          String variable =
              use.group(1) != null
                  ? use.group(1)
                  : (use.group(2) != null ? "env." : "") + use.group(3);
          String value =
              variables
                  .apply(variable)
                  .orElseThrow(() ->
                      new BuildException(
                          "%s:%s: %s is not defined.\n"
                              + "Add the property <%s> to the pom; it may be empty.",
                          name, number, use.group(), variable));
          return Matcher.quoteReplacement(new String(value.getBytes(UTF_8), ISO_8859_1));
        });
  }
}
