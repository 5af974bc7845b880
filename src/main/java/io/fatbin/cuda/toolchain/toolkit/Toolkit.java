package io.fatbin.cuda.toolchain.toolkit;

import io.fatbin.cuda.fs.Folders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An installed CUDA toolkit, or ROCm.
 *
 * @param origin how it was found, in words
 * @param header the one that gives its version: {@code cuda.h}, from which clang too reads it
 * @param libdevice the bitcode of its device math library
 */
public record Toolkit(
    Vendor vendor,
    ToolkitLayout layout,
    String origin,
    int major,
    int minor,
    Path header,
    Path libdevice) {
  public String version() {
    return major + "." + minor;
  }

  public Path home() {
    return layout.home();
  }

  public List<Path> binFolders() {
    return layout.bin();
  }

  public List<Path> includeFolders() {
    return layout.include();
  }

  public List<Path> libraryFolders() {
    return layout.lib();
  }

  /** The folders of link-time stubs for the driver's libraries. They must never be loaded. */
  public List<Path> stubFolders() {
    return Folders.existing(
        libraryFolders().stream().map(folder -> folder.resolve("stubs")).toList());
  }

  public Optional<Path> library(String fileName) {
    return Folders.find(libraryFolders(), fileName);
  }

  /** The flags that put its headers on the search path, for a source of any language. */
  public List<String> includeFlags() {
    List<String> flags = new ArrayList<>();
    for (Path include : includeFolders()) {
      // Ahead of the C++ library, /usr/include would break that library's #include_next.
      flags.add(include.equals(Path.of("/usr/include")) ? "-idirafter" : "-isystem");
      flags.add(include.toString());
    }
    return flags;
  }

  /** NVVM's folder, with the device compiler and the library for link-time optimization. */
  public Path nvvm() {
    return libdevice.resolve("../..").normalize();
  }

  @Override
  public String toString() {
    return vendor.product() + " " + version() + " (" + home() + ")";
  }
}
