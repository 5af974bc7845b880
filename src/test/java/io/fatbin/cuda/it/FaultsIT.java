package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Slow;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/**
 * Breaks builds at seeded random moments and places. Each must succeed or say why, and the next
 * must equal a clean one. One that misses is tried again, and must strike in the end. The property
 * it.faults sets how many.
 */
@ColdCache
public class FaultsIT extends Scenario {
  private static final int VERSIONS = 3;
  private static final int TRIES = 6;

  private final Random random = new Random(Long.getLong("it.seed", 1));
  private final Map<Integer, Map<String, String>> clean = new HashMap<>();
  private Path clang;
  private int version;
  private int tries;
  private long blobsOfOneBuild;

  private interface Fault {
    /** Returns false if it came too late, or hit nothing. */
    boolean strike() throws Exception;
  }

  private Sandbox write(Sandbox module) throws IOException {
    return module
        .pom(Pom.cuda("app", "rdc=true", "gpuArchs=80,90", "clangPath=" + clang))
        .source("value.h", "#define VALUE " + version + "\n")
        .source("a.cu", "#include \"value.h\"\n__device__ int get() { return VALUE; }\n")
        .source(
            "b.cu",
            "#include \"value.h\"\n"
                + "__device__ int get();\n"
                + "__global__ void k(int *p) { *p = get() + VALUE; }\n"
                + "int main() {}\n");
  }

  @Test
  @Category(Slow.class)
  public void noFaultOutlastsItsBuild() throws Exception {
    clang = root.resolve("clang++");
    compiler("");
    for (version = 0; version < VERSIONS; version++) {
      Sandbox reference = write(new Sandbox(root.resolve("clean/" + version)));
      reference.build();
      clean.put(version, reference.results());
      blobsOfOneBuild = version == 0 ? blobs(root.resolve("clean/cache")).size() : blobsOfOneBuild;
    }
    Map<String, Fault> faults = new LinkedHashMap<>();
    faults.put("SIGINT", () -> signal("INT"));
    faults.put("damage", this::damageFiles);
    faults.put("SIGKILL", () -> signal("KILL"));
    faults.put("killed compiler", this::killCompiler);
    faults.put("full disk", this::fillDisk);
    faults.put("read-only cache", this::freezeCache);
    faults.put("two builds in a folder", () -> race(List.of(app, app)));
    faults.put("four builds on a small cache", this::evict);
    faults.put("another compiler", this::replaceCompiler);
    List<String> names = List.copyOf(faults.keySet());
    for (int i = 0; i < Integer.getInteger("it.faults", names.size()); i++) {
      String name = names.get(i % names.size());
      boolean struck = false;
      for (tries = 0; !struck; tries++) {
        assertTrue("fault " + i + " never struck: " + name, tries < TRIES);
        version = (version + 1 + random.nextInt(VERSIONS - 1)) % VERSIONS;
        write(app);
        if (!name.equals("damage")) {
          forgetResults();
        }
        struck = faults.get(name).strike();
        app.build();
        assertEquals("fault " + i + ": " + name, clean.get(version), app.results());
      }
      System.out.println("Survived fault " + i + ", which struck in try " + tries + ": " + name);
    }
  }

  private static List<Path> blobs(Path cache) throws IOException {
    return Disk.files(cache).stream().filter(file -> file.toString().endsWith(".blob")).toList();
  }

  /** Leaves the build work to do; mostly with its preambles, which take the longest. */
  private void forgetResults() throws IOException {
    boolean all = random.nextInt(4) == 0;
    for (Path file : blobs(root.resolve("cache"))) {
      if (all || Files.size(file) < 2 << 20) {
        Files.delete(file);
      }
    }
  }

  private void compiler(String flags) throws IOException {
    Files.deleteIfExists(clang);
    Disk.script(clang, "exec " + Tools.clang(22) + " \"$@\" " + flags);
  }

  private Process start(Sandbox module, Path log, String... properties) throws IOException {
    // A shell that starts the tests in the background has them ignore SIGINT.
    List<String> line = new ArrayList<>(List.of("env", "--default-signal=INT"));
    line.addAll(module.line("package", properties));
    return new ProcessBuilder(line)
        .directory(module.directory().toFile())
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }

  /** The programs that work in the module's folder, but Maven. */
  private List<ProcessHandle> tools() {
    return ProcessHandle.allProcesses()
        .filter(process ->
            Folders.real(Path.of("/proc/" + process.pid() + "/cwd")).equals(app.directory()))
        .filter(process -> process.info().commandLine().orElse("").contains(".part"))
        .toList();
  }

  /** Waits for some tool to run, a random while after the first; sooner with each try. */
  private List<ProcessHandle> awaitTools(Process maven) throws InterruptedException {
    List<ProcessHandle> running = List.of();
    for (int pause : new int[] {0, random.nextInt(900) >> tries}) {
      maven.waitFor(pause, TimeUnit.MILLISECONDS);
      do {
        running = tools();
      } while (running.isEmpty() && !maven.waitFor(5, TimeUnit.MILLISECONDS));
    }
    return running;
  }

  private static void send(String signal, long pid) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid).start().waitFor();
  }

  private boolean signal(String name) throws Exception {
    Process maven = start(app, root.resolve("log"));
    boolean working = !awaitTools(maven).isEmpty();
    send(name, maven.pid());
    assertTrue(maven.waitFor(60, TimeUnit.SECONDS));
    if (name.equals("INT")) {
      Thread.sleep(20);
      assertEquals(List.of(), tools());
    }
    return working
        && maven.exitValue() != 0
        && !Files.readString(root.resolve("log")).contains("BUILD SUCCESS");
  }

  /** A program that is still there after it was stopped cannot have ended by itself. */
  private boolean killCompiler() throws Exception {
    Process maven = start(app, root.resolve("log"));
    boolean struck = false;
    for (ProcessHandle tool : awaitTools(maven).stream().limit(1).toList()) {
      send("STOP", tool.pid());
      Thread.sleep(50);
      struck = tools().contains(tool);
      tool.destroyForcibly();
    }
    assertSucceedsOrSays(maven.waitFor(), Files.readString(root.resolve("log")), "killed");
    return struck;
  }

  private void assertSucceedsOrSays(int exit, String log, String cause) throws IOException {
    assertLacks(log, "\tat ");
    if (exit == 0) {
      assertEquals(clean.get(version), app.results());
    } else {
      assertContains(log, cause);
    }
  }

  private boolean damageFiles() throws IOException {
    app.build();
    for (Path folder : List.of(app.directory().resolve("target"), root.resolve("cache"))) {
      for (Path file : Disk.files(folder)) {
        if (random.nextInt(5) == 0 && !Files.isSymbolicLink(file) && Files.size(file) > 0) {
          byte[] bytes = Files.readAllBytes(file);
          int at = random.nextInt(bytes.length);
          bytes[at] ^= (byte) (1 + random.nextInt(255));
          Files.write(file, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, at));
        }
      }
    }
    return !clean.get(version).equals(app.results());
  }

  /** Builds in a mount namespace of its own, between two shell commands. */
  private ProcessRunner.Exit withMounts(String before, String after) throws IOException {
    List<String> line =
        new ArrayList<>(
            List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                before + " || exit; \"$@\"; result=$?; " + after + "; exit $result",
                "sh"));
    line.addAll(app.line("package"));
    return new LocalProcesses().run(line, app.directory(), Map.of());
  }

  private boolean fillDisk() throws IOException {
    if (random.nextBoolean()) {
      app.clean();
      ProcessRunner.Exit exit =
          withMounts(
              "mount -t tmpfs -o size=" + (4 << random.nextInt(12)) + "k none ../cache",
              "find ../cache -name '*.blob' > ../stored");
      assertSucceedsOrSays(exit.code(), exit.text(), "disk is full");
      if (Files.readAllLines(root.resolve("stored")).size() >= blobsOfOneBuild) {
        return false;
      }
    }
    app.clean();
    ProcessRunner.Exit exit =
        withMounts(
            "mkdir target && mount -t tmpfs -o size="
                + (4 + (random.nextInt(2000) >> tries))
                + "k none target",
            "cp -a target left && umount target && rmdir target && mv left target");
    assertSucceedsOrSays(exit.code(), exit.text(), "disk is full");
    return !exit.succeeded();
  }

  private boolean freezeCache() throws IOException {
    ProcessRunner.Exit exit = withMounts("mount --bind -o ro ../cache ../cache", "true");
    assertContains(exit.text(), "BUILD SUCCESS");
    assertEquals(clean.get(version), app.results());
    return exit.text().contains("Building without the cache");
  }

  private boolean evict() throws Exception {
    List<Sandbox> modules = new ArrayList<>(List.of(app));
    for (int i = 1; i < 4; i++) {
      modules.add(write(new Sandbox(root.resolve("beside" + i))));
    }
    List<Path> before = Disk.files(root.resolve("cache"));
    return race(modules, "cacheSize=" + (1 + (random.nextInt(40) >> tries)) + "MB")
        && before.stream()
            .anyMatch(file -> !file.toString().endsWith(".part") && Files.notExists(file));
  }

  /** Returns whether all builds were under way while a tool ran. */
  private boolean race(List<Sandbox> modules, String... properties) throws Exception {
    List<Process> builds = new ArrayList<>();
    for (Sandbox module : modules) {
      builds.add(start(module, root.resolve("log" + builds.size()), properties));
      Thread.sleep(random.nextInt(500) >> tries);
    }
    boolean together = false;
    while (!together && builds.stream().allMatch(Process::isAlive)) {
      together = haveBegun(builds.size()) && !tools().isEmpty();
      Thread.sleep(20);
    }
    for (int i = 0; i < builds.size(); i++) {
      int exit = builds.get(i).waitFor();
      assertEquals(Files.readString(root.resolve("log" + i)), 0, exit);
    }
    for (Sandbox module : modules) {
      assertEquals(clean.get(version), module.results());
    }
    return together;
  }

  private boolean haveBegun(int builds) throws IOException {
    for (int i = 0; i < builds; i++) {
      if (!Files.readString(root.resolve("log" + i)).contains("Using ")) {
        return false;
      }
    }
    return true;
  }

  private boolean replaceCompiler() throws IOException {
    compiler("-O0");
    app.build();
    assertNotEquals(clean.get(version).get("cuda/bin/app"), app.results().get("cuda/bin/app"));
    compiler("");
    return true;
  }
}
