package io.fatbin.cuda.model;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;

/**
 * What a published artifact was built for and with. It is stored as JSON whose {@code format} rises
 * when a key changes its meaning.
 *
 * @param binaries one for each executable or library
 */
public record BuildRecord(String platform, List<Binary> binaries) {
  public static final String PATH = "cuda-build.json";
  private static final int FORMAT = 1;

  /**
   * One binary.
   *
   * @param path its place in the artifact
   * @param libraries what it was linked with; for a static library, what its users must link
   */
  public record Binary(
      Path path,
      List<GpuTarget> archs,
      String toolkit,
      String compiler,
      CudaRuntime runtime,
      boolean rdc,
      List<String> libraries) {}

  /** The file's text. */
  public String text() throws IOException {
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.setIndent("  ");
      json.beginObject().name("format").value(FORMAT).name("platform").value(platform);
      json.name("binaries").beginArray();
      for (Binary binary : binaries) {
        json.beginObject().name("path").value(binary.path().toString());
        list(json.name("archs"), binary.archs());
        json.name("toolkit").value(binary.toolkit()).name("compiler").value(binary.compiler());
        json.name("runtime").value(Words.of(binary.runtime())).name("rdc").value(binary.rdc());
        list(json.name("libraries"), binary.libraries());
        json.endObject();
      }
      json.endArray().endObject();
    }
    return text + "\n";
  }

  private static void list(JsonWriter json, List<?> values) throws IOException {
    json.beginArray();
    for (Object value : values) {
      json.value(value.toString());
    }
    json.endArray();
  }
}
