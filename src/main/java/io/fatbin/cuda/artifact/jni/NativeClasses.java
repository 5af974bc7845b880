package io.fatbin.cuda.artifact.jni;

import io.fatbin.cuda.artifact.ArtifactEntry;
import io.fatbin.cuda.fs.Fingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The compiled classes of a module that have native methods. */
public final class NativeClasses {
  private final Path folder;
  private final List<Path> files;

  public NativeClasses(Path folder) {
    this.folder = folder;
    this.files =
        ArtifactEntry.filesIn(folder).stream()
            .filter(file -> file.toString().endsWith(".class"))
            .filter(file -> !file.startsWith(folder.resolve("META-INF")))
            .toList();
  }

  /** A fingerprint that changes whenever a class does. */
  public String fingerprint() throws IOException {
    return Fingerprint.ofContents(files);
  }

  /**
   * Their headers, and the JDK's. The latter are copied, so that no command names the JDK's place.
   *
   * @param classPath is asked only for a class that neither the module nor the JDK has
   */
  public List<ArtifactEntry> headers(Path jdk, Supplier<List<Path>> classPath) throws IOException {
    List<ArtifactEntry> headers = new ArrayList<>();
    for (Path header : ArtifactEntry.filesIn(jdk.resolve("include"))) {
      headers.add(ArtifactEntry.ofFile(String.valueOf(header.getFileName()), header));
    }
    try (ClassPath classes = new ClassPath(folder, classPath)) {
      JniHeader writer = new JniHeader(classes::lineage);
      for (JavaClass each : read()) {
        if (!each.isLocal()) {
          headers.add(writer.of(each));
        }
      }
    }
    return headers;
  }

  /** Fails if none of the libraries provides one of the methods. */
  public void check(List<Path> libraries) throws IOException {
    JniCheck.run(read(), libraries);
  }

  private List<JavaClass> read() throws IOException {
    List<JavaClass> classes = new ArrayList<>();
    for (Path file : files) {
      JavaClass each = JavaClass.read(file.toString(), Files.readAllBytes(file));
      if (!each.natives().isEmpty()) {
        classes.add(each);
      }
    }
    return classes;
  }
}
