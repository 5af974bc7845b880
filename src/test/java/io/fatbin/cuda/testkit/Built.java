package io.fatbin.cuda.testkit;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.process.LocalProcesses;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/** Looks at what a module built, with tools that are not the plugin's. */
public class Built {
  private static final Pattern IMAGE = Pattern.compile("\\.(sm_\\w+\\.(cubin|ptx))");

  private final Path directory;

  public Built(Path directory) {
    this.directory = directory;
  }

  public Path directory() {
    return directory;
  }

  /** A path below target/cuda. */
  public Path output(String path) {
    return directory.resolve("target/cuda").resolve(path);
  }

  public String read(String path) throws IOException {
    return Files.readString(output(path), ISO_8859_1);
  }

  /** The log that the invoker plugin keeps. */
  public String log() throws IOException {
    return Files.readString(directory.resolve("build.log"));
  }

  /** Asserts that a build's tests passed, but for those that need a GPU where there is none. */
  public void assertTestsRan(int all, int needGpu) throws IOException {
    assertContains(
        log(),
        "Tests run: "
            + all
            + ", Failures: 0, Errors: 0, Skipped: "
            + (Tools.hasGpu() ? 0 : needGpu));
  }

  public String tool(Object... line) throws IOException {
    return Tools.run(directory, line);
  }

  /** Runs Java with no environment, and returns what it prints, whether or not it succeeds. */
  public String java(Object... arguments) throws IOException {
    List<String> line =
        new ArrayList<>(
            List.of(
                "env",
                "-i",
                System.getProperty("java.home") + "/bin/java",
                "--enable-native-access=ALL-UNNAMED"));
    Stream.of(arguments).forEach(argument -> line.add(argument.toString()));
    return new LocalProcesses().run(line, directory, Map.of()).text();
  }

  /** Runs an executable with no environment. */
  public String run(String name) throws IOException {
    return tool("env", "-i", "target/cuda/bin/" + name);
  }

  /** The symbols of the cubins in a file. */
  public String deviceSymbols(String path) throws IOException {
    return tool(Tools.cuobjdump(), "-symbols", output(path));
  }

  /** The device images in a file, such as sm_80.cubin. */
  public List<String> images(String path) throws IOException {
    return IMAGE
        .matcher(tool(Tools.cuobjdump(), "--list-elf", "--list-ptx", output(path)))
        .results()
        .map(image -> image.group(1))
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Links an executable's objects against the recording runtime, and returns what they register,
   * after asserting that the fatbin it came with holds it for each arch.
   */
  public List<String> registered(String name, String... archs) throws IOException {
    return registeredBy(List.of("@" + output("work/" + name + "/link-executable/link.rsp")), archs);
  }

  /** As {@link #registered}, for these arguments of g++. */
  public List<String> registeredBy(List<Object> inputs, String... archs) throws IOException {
    Path folder = record(inputs);
    Map<String, List<String>> held = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("printed"))) {
      String[] parts = line.split(" ");
      for (String arch : archs) {
        if (!held.containsKey(parts[0] + arch)) {
          held.put(
              parts[0] + arch,
              Tools.run(folder, Tools.cuobjdump(), "-symbols", "-arch", arch, parts[0] + ".fatbin")
                  .lines()
                  .filter(symbol -> !symbol.contains(" U "))
                  .map(symbol -> symbol.substring(symbol.lastIndexOf(' ') + 1))
                  .toList());
        }
        assertTrue(
            parts[2] + " is not in the image for " + arch,
            held.get(parts[0] + arch).contains(parts[2]));
      }
      names.add(parts[1] + " " + parts[2]);
    }
    return names.stream().sorted().toList();
  }

  /** As {@link #record(List)}, for an executable of the module. */
  public Path record(String name) throws IOException {
    return record(List.of("@" + output("work/" + name + "/link-executable/link.rsp")));
  }

  /**
   * Links against the recording runtime and runs. Returns the folder with its files and "printed".
   */
  public Path record(List<Object> inputs) throws IOException {
    // As deep as bin, so that the same rpath holds.
    Path folder = Files.createTempDirectory(output(""), "recorded");
    try (InputStream recorder = Built.class.getResourceAsStream("/recorder.c")) {
      Files.copy(recorder, folder.resolve("recorder.c"));
    }
    Tools.run(folder, "gcc", "-c", "recorder.c");
    List<Object> link =
        new ArrayList<>(
            List.of(
                "g++",
                folder.resolve("recorder.o"),
                "-o",
                folder.resolve("program"),
                "-Wl,--wrap=main,--wrap=__cudaRegisterFatBinary,--wrap=__cudaRegisterFatBinaryEnd",
                "-Wl,--wrap=__cudaUnregisterFatBinary,--wrap=__cudaRegisterFunction,--wrap=__cudaRegisterVar",
                "-Wl,--wrap=__cudaRegisterManagedVar"));
    link.addAll(inputs);
    tool(link.toArray());
    Files.writeString(folder.resolve("printed"), Tools.run(folder, folder.resolve("program")));
    return folder;
  }

  public List<String> zipEntries(String name) throws IOException {
    try (java.util.zip.ZipFile zip =
        new java.util.zip.ZipFile(directory.resolve("target").resolve(name).toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }

  /** Unpacks a zip of target, with its executable bits, into a new folder. */
  public Path unpack(String name) throws IOException {
    Path folder = Files.createTempDirectory(directory.resolve("target"), "unpacked");
    try (org.apache.commons.compress.archivers.zip.ZipFile zip =
        org.apache.commons.compress.archivers.zip.ZipFile.builder()
            .setPath(directory.resolve("target").resolve(name))
            .get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip.getInputStream(entry), file);
        file.toFile().setExecutable((entry.getUnixMode() & 0100) != 0);
      }
    }
    return folder;
  }
}
