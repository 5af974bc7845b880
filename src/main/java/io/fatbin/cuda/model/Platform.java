package io.fatbin.cuda.model;

import io.fatbin.cuda.support.BuildException;
import java.util.Locale;
import java.util.Optional;

/**
 * The system that a binary runs on.
 *
 * @param arch the processor, as Linux names it: {@code x86_64}, {@code aarch64}, {@code ppc64le}
 */
public record Platform(String os, String arch) {
  /** The platform of a target triple. */
  public static Platform of(String triple) {
    String processor = triple.split("-", 2)[0];
    return new Platform(
        triple.contains("-apple-") ? "macos" : "linux",
        switch (processor) {
          case "powerpc64le" -> "ppc64le";
          case "arm64" -> "aarch64";
          default -> processor;
        });
  }

  /** The platform that a name such as {@code windows-x86_64} or {@code Win64_AMD64} stands for. */
  public static Optional<Platform> parse(String name) {
    String[] parts = name.toLowerCase(Locale.ROOT).split("[-_]", 2);
    Platform platform =
        new Platform(
            parts[0]
                .replaceFirst("^win(32|64)?$", "windows")
                .replaceFirst("^(darwin|osx|mac|macosx)$", "macos"),
            parts[parts.length - 1]
                .replaceFirst("^(amd64|x64|x86-64)$", "x86_64")
                .replaceFirst("^arm64$", "aarch64"));
    return Optional.of(platform)
        .filter(_ ->
            platform.toString().matches("(linux|windows|macos)-(x86_64|aarch64)|linux-ppc64le"));
  }

  public boolean isLinux() {
    return os.equals("linux");
  }

  public boolean isApple() {
    return os.equals("macos");
  }

  /** The classifier that a template gives, or empty. */
  public String classifier(String template, String cudaVersion) {
    String classifier = fill("classifier", template, cudaVersion);
    if (!classifier.matches("[\\w.+-]*") || classifier.startsWith(".")) {
      throw BuildException.badValue("classifier", classifier, "letters, digits and . _ + -");
    }
    return classifier;
  }

  /** Fills in a template such as {@code {os}-{arch}-cuda{cudaMajor}}. */
  public String fill(String parameter, String template, String cudaVersion) {
    String text =
        template
            .replace("{os}", os)
            .replace("{arch}", arch)
            .replace("{os.name}", isLinux() ? "Linux" : isApple() ? "Mac OS X" : "Windows")
            .replace("{os.arch}", arch.equals("x86_64") && !isApple() ? "amd64" : arch)
            .replace("{cudaMajor}", cudaVersion.split("\\.", 2)[0])
            .replace("{cudaVersion}", cudaVersion);
    if (text.contains("{") || text.contains("}")) {
      String known = "{os}, {arch}, {os.name}, {os.arch}, {cudaMajor} and {cudaVersion}";
      throw BuildException.badValue(parameter, template, "only the placeholders " + known);
    }
    return text;
  }

  @Override
  public String toString() {
    return os + "-" + arch;
  }
}
