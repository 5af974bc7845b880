package io.fatbin.cuda.testing;

import io.fatbin.cuda.artifact.ArtifactEntry;
import io.fatbin.cuda.artifact.UnixZip;
import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.ClasspathText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A zip that runs a module's native tests on another machine, with the script at its top. */
public final class TestBundle {
  private static final String SCRIPT = "run-tests";
  private static final Path RESOURCES = Path.of("src/test/resources");

  private final Project project;
  private final Map<String, ArtifactEntry> entries = new TreeMap<>();
  private final List<Path> inputs = new ArrayList<>();
  private final BundledLibraries libraries;
  private final String script;

  /**
   * Collects the files. The programs must have been built.
   *
   * @param linkerFolders where their link looked for libraries without being told
   */
  public TestBundle(
      Project project, List<TestPlan.Program> programs, List<Path> linkerFolders, TestLaunch launch)
      throws IOException {
    List<String> launcher = launch.launcher();
    this.project = project;
    Path module = project.directory();
    script = script(launch);
    entries.put(
        SCRIPT, new ArtifactEntry(SCRIPT, true, ArtifactEntry.ofText("", script).content()));
    programs.forEach(program -> addBinary("test/" + program.name(), program.executable()));
    libraries =
        new BundledLibraries(
            programs.stream().map(TestPlan.Program::executable).toList(), linkerFolders);
    libraries.found().forEach((name, file) -> addBinary("lib/" + name, file));
    // The tests run in the bundle's folder, and find these where they lay in the module's.
    for (String name : ArtifactEntry.namesIn(module.resolve(RESOURCES))) {
      addFile(RESOURCES.resolve(name));
    }
    if (!launcher.isEmpty() && launcher.getFirst().contains("/")) {
      Path file = Path.of(launcher.getFirst()).normalize();
      if (!file.isAbsolute() && !file.startsWith("..") && Files.exists(module.resolve(file))) {
        addFile(file);
      }
    }
  }

  /** The shared libraries that the tests need, and that could not be found to pack. */
  public Collection<String> missingLibraries() {
    return libraries.missing();
  }

  /** A hash of all that determines the contents, except for the bytes of the input files. */
  public String fingerprint() {
    Digest digest = new Digest().add(script).addAll(inputs);
    entries.values().forEach(entry -> digest.add(entry.name() + " " + entry.executable()));
    return digest.finish();
  }

  /** The job that writes the zip. */
  public JavaTask zip(Path zip) {
    return new JavaTask(
        new Label("pack", String.valueOf(zip.getFileName()), ""),
        fingerprint(),
        inputs,
        List.of(zip),
        files -> {
          UnixZip.write(files.getFirst(), List.copyOf(entries.values()));
          return "";
        });
  }

  private void addBinary(String name, Path file) {
    Path outputs = project.directory().resolve(project.outputDirectory()).normalize();
    boolean own = file.normalize().startsWith(outputs);
    inputs.add(own ? project.directory().relativize(file.normalize()) : file);
    entries.put(
        name,
        own ? ArtifactEntry.ofBinary(name, file, List.of()) : ArtifactEntry.ofFile(name, file));
  }

  private void addFile(Path file) {
    String name = file.toString();
    inputs.add(file);
    entries.put(name, ArtifactEntry.ofFile(name, project.directory().resolve(file)));
  }

  private static String script(TestLaunch launch) {
    Map<String, String> parts =
        Map.of(
            "TIMEOUT", Long.toString(launch.limit().toSeconds()),
            "LAUNCHER", quoted(launch.launcher()),
            "ARGUMENTS", quoted(launch.arguments()));
    return ClasspathText.filled(TestBundle.class, SCRIPT, parts);
  }

  private static String quoted(List<String> words) {
    return words.stream()
        .map(word -> "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }
}
