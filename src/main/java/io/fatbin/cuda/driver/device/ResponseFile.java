package io.fatbin.cuda.driver.device;

import java.nio.file.Path;
import java.util.List;

/** A file of arguments, in the form that clang, ar and nvlink all read. */
public final class ResponseFile {
  private ResponseFile() {}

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
}
