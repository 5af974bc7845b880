package io.fatbin.cuda.model.options;

import java.nio.file.Path;

/** The kind of binary that the link makes. */
public enum OutputType {
  EXECUTABLE,
  SHARED,
  STATIC;

  /** The binary's place, below {@code target/cuda} and in the published zip. */
  public Path path(String name) {
    return switch (this) {
      case EXECUTABLE -> Path.of("bin", name);
      case SHARED -> Path.of("lib", "lib" + name + ".so");
      case STATIC -> Path.of("lib", "lib" + name + ".a");
    };
  }
}
