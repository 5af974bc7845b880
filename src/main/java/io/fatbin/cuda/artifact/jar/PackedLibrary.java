package io.fatbin.cuda.artifact.jar;

import java.nio.file.Path;

/**
 * A shared library that goes into a jar.
 *
 * @param soname the name by which other libraries ask for it
 * @param own false if a process is meant to have one for all its users, as of the toolkit's
 */
record PackedLibrary(Path file, String soname, boolean own, Turn turn) {
  String fileName() {
    return String.valueOf(file.getFileName());
  }

  /**
   * When a library is loaded. Those that one call loads bind to the same copy of an inline
   * function's statics, so a library is left to its user wherever that can find it.
   */
  enum Turn {
    BEFORE_ITS_USERS,
    AS_A_ROOT,
    WITH_ITS_USERS
  }
}
