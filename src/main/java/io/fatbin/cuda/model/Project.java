package io.fatbin.cuda.model;

import java.nio.file.Path;

/**
 * The Maven module that is being built.
 *
 * @param id {@code groupId:artifactId}
 * @param directory the module's folder, absolute; every command runs in it
 * @param buildDirectory {@code target}
 */
public record Project(String id, Path directory, Path buildDirectory) {
  /** Where the sources usually lie. */
  public static final Path SOURCES = Path.of("src", "main", "cuda");

  /** Where the headers that are published lie. */
  public static final Path PUBLIC_HEADERS = Path.of("src", "main", "include");

  /** The folder of everything that the plugin builds. */
  public Path outputDirectory() {
    return buildDirectory.resolve("cuda");
  }

  /** The folder of what is remembered between builds, absolute. */
  public Path stateDirectory() {
    return directory.resolve(outputDirectory()).resolve("state");
  }
}
