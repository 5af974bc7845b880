package io.fatbin.cuda.it;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.codehaus.plexus.util.FileUtils;

/** A module of tiny CUDA, C and C++ sources, and random edits to it. Many of them are reverts. */
final class EditedModule {
  private static final List<String> SOURCES =
      List.of("k0.c", "k1.cpp", "sub/k2.c", "k3.cu", "größe.c");
  private static final List<String> HEADERS =
      List.of(
          "src/main/cuda/value.h",
          "src/main/cuda/sub/value.h",
          "src/main/include/value.h",
          "sets/0/value.h",
          "sets/1/value.h",
          "sets/0/maybe.h",
          "src/main/cuda/maybe.h");
  private static final FileTime CHECKOUT = FileTime.fromMillis(1_000_000_000_000L);

  private final Path directory;
  private final Random random;
  private String define = "0";
  private String compiler = "clang";

  EditedModule(Path directory, long seed) throws IOException {
    this.directory = directory;
    this.random = new Random(seed);
    for (int i = 0; i < 2; i++) {
      header("twins/" + i + ".h", i + 5);
      header("sets/" + i + "/value.h", i + 7);
    }
    header("base/value.h", 0);
    header("base/maß.h", 0);
    Disk.write(directory.resolve("variable/maybe.h"), "");
    Links.point(directory.resolve("current"), Path.of("sets/0"));
    source("main.c");
  }

  Path directory() {
    return directory;
  }

  String configuration() {
    return "<outputType>shared</outputType><includeDirectories>current,base</includeDirectories><gpuArchs>80</gpuArchs>"
        + "<compiler>%s</compiler><defines><d>FLAG=\"%s\"</d></defines>"
            .formatted(compiler, define);
  }

  boolean isAscii() throws IOException {
    StringBuilder all = new StringBuilder(define);
    for (String name : Stream.concat(Stream.of("main.c"), SOURCES.stream()).toList()) {
      Path file = directory.resolve("src/main/cuda").resolve(name);
      all.append(Files.exists(file) ? name + Files.readString(file) : "");
    }
    return US_ASCII.newEncoder().canEncode(all);
  }

  /** Makes one edit, and returns its kind. */
  String edit() throws IOException {
    Path header = directory.resolve(pick(HEADERS));
    Path source = directory.resolve("src/main/cuda").resolve(pick(SOURCES));
    int side = random.nextInt(2);
    switch (random.nextInt(12)) {
      case 0 -> source(side == 0 ? "main.c" : pick(SOURCES));
      case 1 -> header(directory.relativize(header).toString(), random.nextInt(3));
      case 2 -> header("twins/" + side + ".h", random.nextInt(3));
      case 3 -> {
        Files.deleteIfExists(side == 0 ? source : header);
        Files.deleteIfExists(directory.resolve("src/main/cuda/größe.c"));
      }
      case 4, 5 -> {
        Links.point(header, directory.resolve("twins/" + side + ".h"));
        return "link";
      }
      case 6 -> {
        Links.point(directory.resolve("current"), Path.of("sets/" + side));
        return "link";
      }
      case 7 -> {
        Links.swap(
            directory.resolve(side == 0 ? "sets/0" : "twins/0.h"),
            directory.resolve(side == 0 ? "sets/1" : "twins/1.h"));
        return "rename";
      }
      case 8 -> {
        return side == 0
            ? rename(header, directory.resolve(pick(HEADERS)))
            : rename(source, directory.resolve("src/main/cuda").resolve(pick(SOURCES)));
      }
      case 9 -> {
        define = pick(List.of("0", "0", "1", "1", "µs"));
        return "setting";
      }
      case 10 -> {
        compiler = side == 0 ? "clang" : "nvcc";
        return "setting";
      }
      default -> {
        FileUtils.deleteDirectory(directory.resolve("target").toFile());
        return "clean";
      }
    }
    return "file";
  }

  private String rename(Path from, Path to) throws IOException {
    if (!Files.exists(from)) {
      return edit();
    }
    Files.createDirectories(to.getParent());
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    return "rename";
  }

  /** All have one size and one time. */
  private void header(String path, int value) throws IOException {
    Files.setLastModifiedTime(
        Disk.write(directory.resolve(path), "#define VALUE " + value + "\n"), CHECKOUT);
  }

  private void source(String name) throws IOException {
    Disk.write(
        directory.resolve("src/main/cuda").resolve(name),
        """
        #define STR(x) #x
        #define MAYBE "maybe.h"
        #include "%s"
        #if __has_include(%s) || defined(LEGACY)
        #define MORE 10
        #else
        #define MORE 0
        #endif
        __attribute__((used)) static int value = VALUE + MORE + %d;
        __attribute__((used)) static char flag[] = FLAG;
        #ifdef __CUDACC__
        __global__ void kernel(int *p) { *p = VALUE + MORE; }
        #endif
        """
            .formatted(
                random.nextInt(12) == 0 ? "maß.h" : "value.h",
                pick(List.of("<maybe.h>", "\"maybe.h\"", "MAYBE", "MAYBE", "STR(maybe.h)")),
                100 * random.nextInt(2))
            .replace("kernel", "kernel_" + name.replaceAll("\\W", "_")));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
