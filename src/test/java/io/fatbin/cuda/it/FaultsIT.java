package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.engine.Processes;
import io.fatbin.cuda.engine.Runner;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import io.fatbin.cuda.toolchain.Folders;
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

/**
 * Breaks builds at seeded random moments and places. Each must succeed or say why, and the next
 * must equal a clean one. The property it.faults sets how many are tried.
 */
public class FaultsIT extends Scenario {
  private static final int VERSIONS = 3;

  private final Random random = new Random(Long.getLong("it.seed", 1));
  private final Map<Integer, Map<String, String>> clean = new HashMap<>();
  private Path clang;
  private int version;

  private interface Fault {
    void strike() throws Exception;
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
  public void noFaultOutlastsItsBuild() throws Exception {
    clang = root.resolve("clang++");
    compiler("");
    for (version = 0; version < VERSIONS; version++) {
      Sandbox reference = write(new Sandbox(root.resolve("clean/" + version)));
      reference.build();
      clean.put(version, reference.results());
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
      version = (version + 1 + random.nextInt(VERSIONS - 1)) % VERSIONS;
      write(app);
      if (!name.equals("damage")) {
        forgetResults();
      }
      faults.get(name).strike();
      app.build();
      assertEquals("fault " + i + ": " + name, clean.get(version), app.results());
    }
  }

  /** Leaves the build work to do; mostly with its preambles, which take the longest. */
  private void forgetResults() throws IOException {
    boolean all = random.nextInt(4) == 0;
    for (Path file : Disk.files(root.resolve("cache"))) {
      if (file.toString().endsWith(".blob") && (all || Files.size(file) < 2 << 20)) {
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
        .filter(
            process ->
                Folders.real(Path.of("/proc/" + process.pid() + "/cwd")).equals(app.directory()))
        .filter(process -> process.info().commandLine().orElse("").contains(".part"))
        .toList();
  }

  /** Waits for some tool to run, a random while after the first. */
  private List<ProcessHandle> awaitTools(Process maven) throws InterruptedException {
    List<ProcessHandle> running = List.of();
    for (int pause : new int[] {0, random.nextInt(900)}) {
      maven.waitFor(pause, TimeUnit.MILLISECONDS);
      do {
        running = tools();
      } while (running.isEmpty() && !maven.waitFor(5, TimeUnit.MILLISECONDS));
    }
    return running;
  }

  private void signal(String name) throws Exception {
    Process maven = start(app, root.resolve("log"));
    awaitTools(maven);
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + maven.pid()).start().waitFor();
    assertTrue(maven.waitFor(60, TimeUnit.SECONDS));
    if (name.equals("INT")) {
      Thread.sleep(20);
      assertEquals(List.of(), tools());
    }
  }

  private void killCompiler() throws Exception {
    Process maven = start(app, root.resolve("log"));
    awaitTools(maven).stream().limit(1).forEach(ProcessHandle::destroyForcibly);
    assertSucceedsOrSays(maven.waitFor(), Files.readString(root.resolve("log")), "killed");
  }

  private void assertSucceedsOrSays(int exit, String log, String cause) throws IOException {
    assertLacks(log, "\tat ");
    if (exit == 0) {
      assertEquals(clean.get(version), app.results());
    } else {
      assertContains(log, cause);
    }
  }

  private void damageFiles() throws IOException {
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
  }

  /** Builds in a mount namespace of its own, between two shell commands. */
  private Runner.Exit withMounts(String before, String after) throws IOException {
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
    return new Processes().run(line, app.directory(), Map.of());
  }

  private void fillDisk() throws IOException {
    if (random.nextBoolean()) {
      Runner.Exit exit =
          withMounts(
              "mount -t tmpfs -o size=" + (4 << random.nextInt(14)) + "k none ../cache", "true");
      assertSucceedsOrSays(exit.code(), exit.text(), "disk is full");
    }
    app.clean();
    Runner.Exit exit =
        withMounts(
            "mkdir target && mount -t tmpfs -o size="
                + (4 + random.nextInt(2000))
                + "k none target",
            "cp -a target left && umount target && rmdir target && mv left target");
    assertSucceedsOrSays(exit.code(), exit.text(), "disk is full");
  }

  private void freezeCache() throws IOException {
    Runner.Exit exit = withMounts("mount --bind -o ro ../cache ../cache", "true");
    assertContains(exit.text(), "Building without the cache", "BUILD SUCCESS");
    assertEquals(clean.get(version), app.results());
  }

  private void evict() throws Exception {
    List<Sandbox> modules = new ArrayList<>(List.of(app));
    for (int i = 1; i < 4; i++) {
      modules.add(write(new Sandbox(root.resolve("beside" + i))));
    }
    race(modules, "cacheSize=" + (1 + random.nextInt(40)) + "MB");
  }

  private void race(List<Sandbox> modules, String... properties) throws Exception {
    List<Process> builds = new ArrayList<>();
    for (Sandbox module : modules) {
      builds.add(start(module, root.resolve("log" + builds.size()), properties));
      Thread.sleep(random.nextInt(500));
    }
    for (int i = 0; i < builds.size(); i++) {
      int exit = builds.get(i).waitFor();
      assertEquals(Files.readString(root.resolve("log" + i)), 0, exit);
    }
    for (Sandbox module : modules) {
      assertEquals(clean.get(version), module.results());
    }
  }

  private void replaceCompiler() throws IOException {
    compiler("-O0");
    app.build();
    assertNotEquals(clean.get(version).get("cuda/bin/app"), app.results().get("cuda/bin/app"));
    compiler("");
  }
}
