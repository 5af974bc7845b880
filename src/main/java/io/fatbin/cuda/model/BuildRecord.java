package io.fatbin.cuda.model;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonWriter;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.EnumNames;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What a published artifact was built for and with. It is stored as JSON whose {@code format} rises
 * when a key changes its meaning. A reader passes over keys that it does not know.
 *
 * @param binaries one for each executable, library or set of device images
 */
public record BuildRecord(String platform, List<Binary> binaries) {
  public static final String PATH = "cuda-build.json";

  private static final int FORMAT = 1;

  /**
   * One binary.
   *
   * @param path its place in the artifact
   * @param archs as {@code gpuArchs} spells them; none for a static library without device code
   * @param libraries what it was linked with; for a static library, what its users must link
   * @param packages those of conda-forge that it was built with, as {@code name=version}
   */
  public record Binary(
      Path path,
      List<String> archs,
      String toolkit,
      String compiler,
      CudaRuntime runtime,
      boolean rdc,
      List<String> libraries,
      List<String> packages) {
    public boolean isStatic() {
      return path.toString().endsWith(".a");
    }

    /** A library's name, as {@code libraries} gives it. */
    public String name() {
      return String.valueOf(path.getFileName()).replaceFirst("^lib(.*)\\.\\w+$", "$1");
    }
  }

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
        json.name("runtime").value(EnumNames.of(binary.runtime())).name("rdc").value(binary.rdc());
        list(json.name("libraries"), binary.libraries());
        if (!binary.packages().isEmpty()) {
          list(json.name("packages"), binary.packages());
        }
        json.endObject();
      }
      json.endArray().endObject();
    }
    return text + "\n";
  }

  /** Reads the file's text. Error messages call its artifact {@code owner}. */
  public static BuildRecord parse(String owner, String text) {
    try {
      JsonObject json = JsonParser.parseString(text).getAsJsonObject();
      if (value(json, "format").getAsInt() > FORMAT) {
        throw new BuildException(
            "%s has a build record of format %s, and this plugin reads format %s.\n"
                + "Use a newer cuda-maven-plugin.",
            owner, value(json, "format"), FORMAT);
      }
      List<Binary> binaries = new ArrayList<>();
      for (JsonElement binary : value(json, "binaries").getAsJsonArray()) {
        binaries.add(binary(binary.getAsJsonObject()));
      }
      return new BuildRecord(value(json, "platform").getAsString(), binaries);
    } catch (JsonParseException
        | IllegalStateException
        | IllegalArgumentException
        | UnsupportedOperationException e) {
      throw new BuildException(
          e, "The %s of %s is damaged. Build and publish it again.", PATH, owner);
    }
  }

  private static Binary binary(JsonObject json) {
    Path path = Path.of(value(json, "path").getAsString());
    if (path.isAbsolute() || path.startsWith("..") || !path.equals(path.normalize())) {
      throw new JsonParseException(path + " lies outside the artifact");
    }
    List<String> packages = json.has("packages") ? texts(json, "packages") : List.of();
    if (!packages.stream().allMatch(ThirdParty::isPackage)) {
      throw new JsonParseException(packages + " are not packages");
    }
    return new Binary(
        path,
        texts(json, "archs"),
        value(json, "toolkit").getAsString(),
        value(json, "compiler").getAsString(),
        CudaRuntime.valueOf(value(json, "runtime").getAsString().toUpperCase(Locale.ROOT)),
        value(json, "rdc").getAsBoolean(),
        texts(json, "libraries"),
        packages);
  }

  private static JsonElement value(JsonObject json, String key) {
    JsonElement value = json.get(key);
    if (value == null) {
      throw new JsonParseException(key + " is missing");
    }
    return value;
  }

  private static List<String> texts(JsonObject json, String key) {
    List<String> texts = new ArrayList<>();
    for (JsonElement item : value(json, key).getAsJsonArray()) {
      texts.add(item.getAsString());
    }
    return texts;
  }

  private static void list(JsonWriter json, List<String> values) throws IOException {
    json.beginArray();
    for (String value : values) {
      json.value(value);
    }
    json.endArray();
  }
}
