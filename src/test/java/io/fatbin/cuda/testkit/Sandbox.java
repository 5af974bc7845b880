package io.fatbin.cuda.testkit;

import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.ProcessRunner;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.codehaus.plexus.util.FileUtils;

/** A Maven project that a test writes, and builds with a real Maven and the packaged plugin. */
public final class Sandbox extends Built {
  /** A kernel and a main function. */
  public static final String PROGRAM =
      "__global__ void kernel(int *out) { *out = 1; }\nint main() { return 0; }\n";

  private static final Pattern SUMMARY = Pattern.compile("\\d+ jobs?: (\\d+) run, (\\d+) cached");

  private final Map<String, String> environment = new HashMap<>();
  private Path cache;
  private boolean online;

  /** What one run of Maven printed. */
  public record Run(String log) {
    /** The jobs that ran, over all goals. */
    public int ran() {
      return sum(1);
    }

    public int cached() {
      return sum(2);
    }

    /** The jobs that ran, by name, if explain was on. */
    public List<String> explained() {
      return Pattern.compile(
              "(?m)^\\[INFO\\]"
                  + " ((?:compile|assemble|bundle|embed|check|lower|extract|device-link|generate|link|archive|pack)"
                  + " [^:]+): (?!.*from the cache)")
          .matcher(log)
          .results()
          .map(job -> job.group(1))
          .sorted()
          .toList();
    }

    private int sum(int group) {
      assertTrue(log, SUMMARY.matcher(log).find());
      return SUMMARY
          .matcher(log)
          .results()
          .mapToInt(line -> Integer.parseInt(line.group(group)))
          .sum();
    }
  }

  /** A module called app, for sm_80, with a cache beside it. */
  public Sandbox(Path directory) throws IOException {
    super(directory);
    cache = directory.resolveSibling("cache");
    configure("");
  }

  public Sandbox configure(String configuration) throws IOException {
    return pom("app", "<configuration>" + configuration + "</configuration>");
  }

  public Sandbox pom(String artifactId, String plugin) throws IOException {
    return pom(Pom.cuda(artifactId).plugin(plugin));
  }

  public Sandbox pom(Pom pom) throws IOException {
    return write("pom.xml", pom.toString());
  }

  /** Lets Maven fetch its own plugins, and use repositories in files. */
  public Sandbox online() {
    online = true;
    return this;
  }

  /** Removes the tests' modules from the local repository. */
  public static void uninstall() throws IOException {
    FileUtils.deleteDirectory(new File(System.getProperty("it.repository"), "org/example"));
  }

  /** An execution that builds the output of its own name. */
  public static String execution(String name, String configuration) {
    return "<execution><id>%s</id><goals><goal>link</goal></goals><configuration><outputName>%s</outputName>%s</configuration></execution>"
        .formatted(name, name, configuration);
  }

  public Sandbox write(String path, String text) throws IOException {
    Disk.write(directory().resolve(path), text);
    return this;
  }

  public Sandbox source(String name, String text) throws IOException {
    return write("src/main/cuda/" + name, text);
  }

  public Sandbox variable(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Sandbox firstOnPath(Path folder) {
    return variable("PATH", folder + ":" + System.getenv("PATH"));
  }

  public Sandbox cache(Path folder) {
    cache = folder;
    return this;
  }

  public Sandbox clean() throws IOException {
    FileUtils.deleteDirectory(directory().resolve("target").toFile());
    return this;
  }

  /** Runs {@code mvn package} with these properties, without their prefix {@code cuda.}. */
  public Run build(String... properties) throws IOException {
    return maven(true, "package", properties);
  }

  /** As {@link #build}, for a build that must fail with a short message. */
  public String fail(String... properties) throws IOException {
    String log = maven(false, "package", properties).log();
    assertLacks(log, "\tat ", "Exception:");
    return log;
  }

  /** The command that runs Maven. */
  public List<String> line(String arguments, String... properties) {
    List<String> line =
        new ArrayList<>(
            List.of(
                System.getProperty("it.maven"),
                "--batch-mode",
                "-Dmaven.repo.local=" + System.getProperty("it.repository"),
                "-Dcuda.cacheDirectory=" + cache));
    if (Scenario.NVCC
        && Stream.of(properties).noneMatch(property -> property.startsWith("compiler="))) {
      line.add("-Dcuda.compiler=nvcc");
    }
    line.addAll(
        online
            ? List.of()
            : List.of(
                "--offline",
                "--settings",
                Path.of("src/it/settings.xml").toAbsolutePath().toString()));
    line.addAll(List.of(arguments.split(" ")));
    Stream.of(properties).forEach(property -> line.add("-Dcuda." + property));
    return line;
  }

  public Run maven(boolean succeeds, String arguments, String... properties) throws IOException {
    List<String> line = line(arguments, properties);
    // Only a process of its own can have other variables, or believe in another system.
    ProcessRunner.Exit exit =
        environment.isEmpty() && !arguments.contains("-Dos.name")
            ? EmbeddedMaven.run(line.subList(1, line.size()), directory())
            : new LocalProcesses().run(line, directory(), environment);
    assertEquals(exit.text(), succeeds, exit.succeeded());
    return new Run(exit.text());
  }

  /** The digests of all that was compiled, linked and packed. */
  public Map<String, String> results() throws IOException {
    Map<String, String> results = Disk.digests(directory().resolve("target"));
    results
        .keySet()
        .removeIf(name -> !name.matches(".*\\.(ptx|cubin|fatbin|o|a|so|zip)|cuda/bin/.*"));
    return results;
  }
}
