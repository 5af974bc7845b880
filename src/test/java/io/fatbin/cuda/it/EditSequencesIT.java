package io.fatbin.cuda.it;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import org.codehaus.plexus.util.FileUtils;
import org.junit.Test;

/** After any sequence of edits, an incremental build equals a clean one without the cache. */
public class EditSequencesIT extends Scenario {
  private static final List<String> HEADERS =
      List.of("src/main/cuda/value.h", "src/main/include/value.h", "extra/value.h");

  @Test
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
      String[] settings = {"gpuArchs=80", "defines=FLAG=0", "rdc=false"};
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
              "#pragma once\n#define VALUE " + (1 + random.nextInt(3)) + "\n");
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
}
