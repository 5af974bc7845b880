package io.fatbin.cuda.model;

import io.fatbin.cuda.support.BuildException;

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

  public boolean isApple() {
    return os.equals("macos");
  }

  /** Fills in a template such as {@code {os}-{arch}-cuda{cudaMajor}}. */
  public String fill(String parameter, String template, String cudaVersion) {
    String text =
        template
            .replace("{os}", os)
            .replace("{arch}", arch)
            .replace("{os.name}", os.equals("linux") ? "Linux" : "Mac OS X")
            .replace("{os.arch}", arch.equals("x86_64") && os.equals("linux") ? "amd64" : arch)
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
