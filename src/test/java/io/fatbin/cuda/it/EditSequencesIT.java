package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.mojo.BuildServer;
import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.codehaus.plexus.util.FileUtils;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** After any sequence of edits, an incremental build equals a clean one without the cache. */
@ColdCache
public class EditSequencesIT extends Scenario {
  private static final List<String> HEADERS =
      List.of("src/main/cuda/value.h", "src/main/include/value.h", "extra/value.h");

  private static final List<String> HEADER_TEXTS =
      List.of(
          "#define VALUE 1\n",
          "#if __CUDA_ARCH__ >= 900\n#define VALUE 2\n#else\n#define VALUE 3\n#endif\n",
          "#include <cstdlib>\nstatic int seed = std::rand();\n#define VALUE 4\n",
          "static __device__ int shared = 5;\n#define VALUE int(sizeof shared)\n");

  @Test
  @Category(Slow.class)
  public void seededEditsWithTheRealCompiler() throws IOException {
    for (int seed = 1; seed <= (NVCC ? 1 : 2); seed++) {
      Random random = new Random(seed);
      Sandbox module =
          new Sandbox(root.resolve("module" + seed))
              .configure(
                  "<outputType>shared</outputType><includeDirectories>extra,base</includeDirectories>");
      module.write("base/value.h", "#pragma once\n#define VALUE 0\n");
      module.write("extra/unused.h", "");
      for (int i = 0; i < 3; i++) {
        source(module, i, 0);
      }
      String[] settings = {"gpuArchs=80,90", "defines=FLAG=0", "rdc=false"};
      for (int step = 0; step < 9; step++) {
        edit(module, settings, random);
        module.build(settings);
        if (step % 3 == 2) {
          Sandbox fresh = new Sandbox(root.resolve("fresh" + seed + step));
          FileUtils.copyDirectoryStructure(module.directory().toFile(), fresh.directory().toFile());
          fresh
              .clean()
              .build(settings[0], settings[1], settings[2], "cache=false", "preambles=false");
          assertEquals("seed " + seed + ", step " + step, fresh.results(), module.results());
        }
      }
    }
  }

  /** Values come from a small range, so that many edits are reverts. */
  private static void edit(Sandbox module, String[] settings, Random random) throws IOException {
    int value = random.nextInt(2);
    switch (random.nextInt(8)) {
      case 0, 1 -> source(module, random.nextInt(3), value);
      case 2 ->
          Files.deleteIfExists(module.directory().resolve("src/main/cuda/k" + (1 + value) + ".cu"));
      case 3, 4 ->
          module.write(
              HEADERS.get(random.nextInt(3)),
              "#pragma once\n" + HEADER_TEXTS.get(random.nextInt(HEADER_TEXTS.size())));
      case 5 -> Files.deleteIfExists(module.directory().resolve(HEADERS.get(random.nextInt(3))));
      case 6 -> settings[0] = "gpuArchs=" + (settings[0].endsWith("90") ? "80" : "80,90");
      default ->
          settings[1 + value] =
              value == 0
                  ? "defines=FLAG=" + random.nextInt(2)
                  : "rdc=" + settings[2].endsWith("false");
    }
  }

  private static void source(Sandbox module, int index, int value) throws IOException {
    module.source(
        "k" + index + ".cu",
        "#include <string>\n#include \"value.h\"\n__global__ void k%d(int *p) { *p = VALUE + 10 * FLAG + %d; }\nstd::string s%d(VALUE, 'x');\n"
            .formatted(index, 100 * value, index));
  }

  /** The properties it.edits and it.seed choose how many, and which. */
  @Test
  @Category(ClangOnly.class)
  public void seededEditsOfFilesLinksNamesVariablesAndTheLocale() throws IOException {
    long seed = Long.getLong("it.seed", 1);
    Random random = new Random(seed);
    EditedModule module = new EditedModule(root.resolve("edited"), seed);
    EditedModule twin = new EditedModule(root.resolve("twin"), seed);
    Map<String, Integer> counts = new TreeMap<>();
    try (BuildServer plain = new BuildServer(Map.of("LC_ALL", "C.UTF-8"));
        BuildServer searching = new BuildServer(Map.of("LC_ALL", "C.UTF-8", "CPATH", "variable"));
        BuildServer ascii =
            new BuildServer(Map.of("LC_ALL", "C", "INCLUDES", "-DLEGACY", "LD_RUN_PATH", "/x"))) {
      List<BuildServer> servers = List.of(plain, searching, ascii);
      int current = 0;
      for (int step = 0; step < Integer.getInteger("it.edits", 40); step++) {
        String kind;
        if (random.nextInt(5) == 0) {
          int next = (current + 1 + random.nextInt(2)) % servers.size();
          kind =
              servers.get(current) == ascii || servers.get(next) == ascii ? "locale" : "variable";
          current = next;
        } else {
          kind = module.edit();
          twin.edit();
        }
        String said =
            servers
                .get(current)
                .link(module.directory(), root.resolve("cache"), module.configuration());
        String where = "seed " + seed + ", step " + step + ", " + kind + ": " + said;
        if (servers.get(current) == ascii && !module.isAscii()) {
          assertContains(where, "Failed", "LC_ALL=C.UTF-8");
          counts.merge("refused", 1, Integer::sum);
        } else {
          assertLacks(where, "Failed");
          boolean searches = servers.get(current) == searching;
          buildClean(twin, searches ? searching : plain, root.resolve("answers-" + searches));
          assertEquals(where, results(twin), results(module));
          counts.merge(kind, 1, Integer::sum);
        }
      }
    }
    System.out.println("Edits that equalled a clean build, or were refused: " + counts);
  }

  /** Its cache keeps only the tools' answers, each for one environment. */
  private static void buildClean(EditedModule module, BuildServer server, Path cache)
      throws IOException {
    FileUtils.deleteDirectory(module.directory().resolve("target").toFile());
    for (Path file : Disk.files(cache)) {
      if (file.toString().matches(".*\\.(entry|inputs|blob)")) {
        Files.delete(file);
      }
    }
    assertContains(
        server.link(module.directory(), cache, module.configuration()), " 0 cached, 0 up to date");
  }

  private static Map<String, String> results(EditedModule module) throws IOException {
    Map<String, String> results = Disk.digests(module.directory().resolve("target/cuda"));
    results.keySet().removeIf(name -> !name.matches(".*\\.(o|so)"));
    assertTrue(results.containsKey("lib/libapp.so"));
    return results;
  }
}
