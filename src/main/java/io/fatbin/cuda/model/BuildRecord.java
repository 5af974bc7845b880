package io.fatbin.cuda.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * What a published artifact was built for and with. It is stored as a properties file whose {@code
 * format} rises when a key changes its meaning.
 *
 * @param binaries one for each executable or library
 */
public record BuildRecord(String platform, List<Binary> binaries) {
  public static final String PATH = "cuda-build.properties";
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

  /** The file's text: sorted, and without the date that {@link Properties} writes. */
  public String text() {
    Properties values = new Properties();
    values.setProperty("format", Integer.toString(FORMAT));
    values.setProperty("platform", platform);
    for (int i = 0; i < binaries.size(); i++) {
      Binary binary = binaries.get(i);
      String key = "binary." + i + ".";
      values.setProperty(key + "path", binary.path().toString());
      values.setProperty(key + "archs", Words.join(binary.archs()));
      values.setProperty(key + "toolkit", binary.toolkit());
      values.setProperty(key + "compiler", binary.compiler());
      values.setProperty(key + "runtime", Words.of(binary.runtime()));
      values.setProperty(key + "rdc", Boolean.toString(binary.rdc()));
      values.setProperty(key + "libraries", Words.join(binary.libraries()));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      values.store(bytes, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes
        .toString(ISO_8859_1)
        .lines()
        .filter(line -> !line.startsWith("#"))
        .sorted()
        .collect(Collectors.joining("\n", "", "\n"));
  }
}
