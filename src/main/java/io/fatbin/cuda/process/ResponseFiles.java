package io.fatbin.cuda.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads and writes the files of arguments that flags such as {@code @flags.txt} stand for. */
public final class ResponseFiles {
  private ResponseFiles() {}

  /** A file's text, in the form that clang, ar and nvlink all read. */
  public static String of(List<?> arguments) {
    StringBuilder text = new StringBuilder();
    for (Object argument : arguments) {
      text.append('"').append(escape(argument.toString())).append("\"\n");
    }
    return text.toString();
  }

  /** A C string that names a file in inline assembly: escaped once for each. */
  public static String forAssembler(Path file) {
    return "\"" + escape(escape(file.toString())) + "\"";
  }

  /** A text as it stands between double quotes. */
  public static String escape(String text) {
    return text.replace("\\", "\\\\").replace("\"", "\\\"");
  }

  /** The flags, each followed by the words of the file that it names, and so on. */
  public static List<String> expand(List<String> flags, Path directory) {
    List<String> all = new ArrayList<>();
    expand(flags, directory, new HashSet<>(), all);
    return all;
  }

  private static void expand(
      List<String> flags, Path directory, Set<String> open, List<String> all) {
    for (String flag : flags) {
      all.add(flag);
      if (flag.startsWith("@") && open.add(flag)) {
        expand(words(directory.resolve(flag.substring(1))), directory, open, all);
        open.remove(flag);
      } else if (flag.startsWith("-Wl,") && flag.contains(",@")) {
        List<String> files =
            Stream.of(flag.split(",")).filter(part -> part.startsWith("@")).toList();
        expand(files, directory, open, all);
      }
    }
  }

  /** As GCC and clang split them. A file that cannot be read is for the tool to report. */
  private static List<String> words(Path file) {
    String text;
    try {
      text = new String(Files.readAllBytes(file), UTF_8) + "\n";
    } catch (IOException _) {
      return List.of();
    }
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\\') {
        word.append(text.charAt(++i));
      } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (quote != 0 || c > ' ') {
        word.append(c);
      } else if (word.length() > 0) {
        words.add(word.toString());
        word.setLength(0);
      }
    }
    words.addAll(word.length() == 0 ? List.of() : List.of(word.toString()));
    return List.copyOf(words);
  }
}
