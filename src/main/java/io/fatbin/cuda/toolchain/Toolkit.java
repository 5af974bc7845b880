package io.fatbin.cuda.toolchain;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * An installed CUDA toolkit.
 *
 * @param origin how it was found, in words
 * @param header its {@code cuda.h}, from which clang too reads the version
 */
public record Toolkit(
    Path home,
    String layout,
    String origin,
    int major,
    int minor,
    List<Path> binFolders,
    List<Path> includeFolders,
    List<Path> libraryFolders,
    Path header,
    Path libdevice) {

  public String version() {
    return major + "." + minor;
  }

  /**
   * The folders of libraries that stand in for the driver's at link time, and must never be loaded.
   */
  public List<Path> stubFolders() {
    return Folders.existing(
        libraryFolders.stream().map(folder -> folder.resolve("stubs")).toList());
  }

  public Optional<Path> library(String fileName) {
    return Folders.find(libraryFolders, fileName);
  }

  @Override
  public String toString() {
    return "CUDA " + version() + " (" + home + ")";
  }
}
