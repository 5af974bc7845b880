package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Which jobs run after a change, with the real tools. */
public class IncrementalIT extends Scenario {
  private static final String PRINT =
      "#include <cstdio>\nint main() { std::printf(\"%d\", VALUE); }\n";

  @Test
  public void headerOfOneArchRecompilesThatArchOnly() throws IOException {
    app.source("hopper.cuh", "#define VALUE 1111\n")
        .source(
            "k.cu",
            """
            #if __CUDA_ARCH__ >= 900
            #include "hopper.cuh"
            #else
            #define VALUE 0
            #endif
            __global__ void k(int *out) { *out = VALUE; }
            int main() {}
            """)
        .build("gpuArchs=80,90");
    Sandbox.Run run =
        app.source("hopper.cuh", "#define VALUE 2222\n").build("gpuArchs=80,90", "explain");
    assertEquals(
        Set.of(
            "assemble k.cu for sm_90",
            "bundle k.cu",
            "check k.cu",
            NVCC ? "assemble k.cu for host" : "embed k.cu",
            "compile k.cu for sm_90",
            "link app",
            "pack app-1.zip"),
        Set.copyOf(run.explained()));
    assertEquals(7, run.ran());
    assertContains(run.log(), "compile k.cu for sm_90: src/main/cuda/hopper.cuh changed");
    assertContains(
        app.tool(Tools.cuobjdump(), "-ptx", "-arch", "sm_90", app.output("bin/app")), "2222");
  }

  @Test
  public void reorderedArchsRunNothingAndARevertComesFromTheCache() throws IOException {
    app.source("k.cu", "__global__ void k(int *out) { *out = VALUE; }\n" + PRINT);
    int all = NVCC ? 11 : 10;
    assertEquals(all, app.build("gpuArchs=80,90", "defines=VALUE=1").ran());
    assertEquals(0, app.build("gpuArchs=80,90", "defines=VALUE=1").ran());
    assertEquals(0, app.build("gpuArchs=SM_90 8.0 80", "defines=VALUE=1").ran());
    assertEquals(all, app.build("gpuArchs=80,90", "defines=VALUE=2").ran());
    Sandbox.Run back = app.build("gpuArchs=80,90", "defines=VALUE=1");
    assertEquals(List.of(0, all), List.of(back.ran(), back.cached()));
    assertEquals("1", app.run("app"));

    app.build("defines=VALUE=1");
    assertLacks(app.results().toString(), "sm_90");
  }

  @Test
  public void hostEditRunsNoPtxas() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM).build();
    Sandbox.Run run =
        app.source("k.cu", Sandbox.PROGRAM + "int more() { return 1; }\n").build("explain");
    Set<String> expected =
        new TreeSet<>(
            List.of(
                "check k.cu",
                "compile k.cu for host",
                "compile k.cu for sm_80",
                "link app",
                "pack app-1.zip"));
    expected.addAll(
        NVCC ? List.of("lower k.cu for host", "assemble k.cu for host") : List.of("embed k.cu"));
    assertEquals(List.copyOf(expected), run.explained());
  }

  @Test
  public void deviceLinkFollowsALibraryAndDeletedCodeIsGone() throws IOException {
    app.pom(
        "app",
        "<configuration><rdc>true</rdc></configuration><executions>"
            + Sandbox.execution("part", "<outputType>static</outputType><includes>lib/*</includes>")
            + Sandbox.execution("app", "<includes>main.cu</includes><libraries>part</libraries>")
            + "</executions>");
    app.source("lib/f.cu", "__device__ int f() { return 1; }\n")
        .source("lib/old.cu", "void obsolete() {}\n");
    app.source(
            "main.cu",
            "__device__ int f();\n__global__ void k(int *out) { *out = f(); }\nint main() {}\n")
        .build();
    String linked = app.read("work/app/link-executable/sm_80.cubin");

    Sandbox.Run run = app.source("lib/f.cu", "__device__ int f() { return 2; }\n").build("explain");
    assertTrue(run.log(), run.explained().contains("device-link app for sm_80"));
    assertLacks(run.explained().toString(), "main.cu", "old.cu");
    assertEquals(NVCC ? 15 : 16, run.ran());
    assertNotEquals(linked, app.read("work/app/link-executable/sm_80.cubin"));

    Files.delete(app.directory().resolve("src/main/cuda/lib/old.cu"));
    // Nvlink reads an archive from nvcc itself, so there any change to it counts.
    assertLacks(app.build("explain").explained().toString(), ".cu", NVCC ? ".cu" : "device-link");
    assertLacks(Disk.digests(app.output("")).toString(), "old.cu");
    assertLacks(
        Files.readString(app.unpack("app-1.zip").resolve("lib/libpart.a"), ISO_8859_1), "obsolete");
  }

  @Test
  public void anotherCheckoutIsServedFromTheCacheUnlessItsHeadersDiffer() throws IOException {
    List<Sandbox> checkouts =
        List.of(app, new Sandbox(root.resolve("same")), new Sandbox(root.resolve("different")));
    List<Integer> ran = new ArrayList<>();
    for (Sandbox checkout : checkouts) {
      int value = checkout == checkouts.get(2) ? 2 : 1;
      checkout.source("value.h", "#pragma once\n#include <string>\n#define VALUE " + value + "\n");
      checkout
          .source("a.cu", "#include \"value.h\"\n" + PRINT)
          .source("b.cu", "#include \"value.h\"\n")
          .source("c.cu", "#include \"value.h\"\n");
      ran.add(checkout.build().ran());
      assertEquals("" + value, checkout.run("app"));
    }
    assertEquals(NVCC ? List.of(23, 0, 11) : List.of(20, 0, 10), ran);
    assertEquals(app.results(), checkouts.get(1).results());
  }

  private void assertRebuilds(String expected, String... properties) throws IOException {
    app.build(properties);
    assertEquals(expected, app.run("app"));
  }

  @Test
  public void newFileThatShadowsOrAnswersIsNoticed() throws IOException {
    app.configure("<includeDirectories>early,late</includeDirectories>")
        .write("early/unused.h", "")
        .write("late/sub/v.h", "#define BASE 1\n");
    app.source(
        "deep/k.cpp",
        "#include \"sub/v.h\"\n"
            + "#if __has_include(<extra.h>)\n"
            + "#define VALUE BASE + 100\n"
            + "#else\n"
            + "#define VALUE BASE\n"
            + "#endif\n"
            + PRINT);
    assertRebuilds("1");
    app.write("early/sub/v.h", "#define BASE 2\n");
    assertRebuilds("2");
    app.source("deep/sub/v.h", "#define BASE 3\n");
    assertRebuilds("3");
    app.write("late/extra.h", "");
    assertRebuilds("103");
    Files.delete(app.directory().resolve("late/extra.h"));
    assertRebuilds("3");
    app.write(
        "early/cstdio",
        "#include <stdio.h>\n"
            + "namespace std { inline void printf(const char *, int) { puts(\"mine\"); } }\n");
    assertRebuilds("mine\n");
  }

  @Test
  public void newFileThatShadowsAComputedIncludeIsNoticed() throws IOException {
    app.source("k.cpp", "#define NAME \"v.h\"\n#include \"sub/x.h\"\n" + PRINT)
        .source("sub/x.h", "#include NAME\n")
        .write("src/main/include/v.h", "#define VALUE 1\n");
    assertRebuilds("1");
    app.source("sub/v.h", "#define VALUE 2\n");
    assertRebuilds("2");
  }

  @Test
  public void filesBesideTheOutputsComeBackAfterAClean() throws IOException {
    app.configure(
            "<hostArgs>-g -gsplit-dwarf</hostArgs><linkerArgs>-Wl,-Map=target/app.map</linkerArgs>")
        .source("k.c", "int main(void) {}\n")
        .build();
    app.clean().build();
    assertContains(
        Disk.digests(app.directory().resolve("target")).keySet().toString(),
        ".dwo",
        "app.map",
        "compile_commands.json");
  }

  @Test
  public void environmentAndFilesNamedByFlagsAreInputs() throws IOException {
    app.write("one/v.h", "#define VALUE 1\n")
        .write("two/v.h", "#define VALUE 2\n")
        .source("k.cpp", "#ifndef VALUE\n#include <v.h>\n#endif\n" + PRINT);
    app.variable("CPATH", "one");
    assertRebuilds("1");
    app.variable("CPATH", "two");
    assertRebuilds("2");
    for (String value : List.of("3", "4")) {
      app.write("flags.txt", "-DVALUE=" + value);
      assertRebuilds(value, "compilerArgs=@flags.txt");
    }
  }

  @Test
  @Category(ClangOnly.class)
  public void embeddedFilesAndTheClockAreNeverStale() throws IOException {
    app.source(
        "k.c",
        """
        #include <stdio.h>
        static const char embedded[] = {
        #embed "data.txt"
        , 0};
        int main(void) { printf("%s", embedded); }
        """);
    for (String text : List.of("one", "two")) {
      app.source("data.txt", text);
      assertRebuilds(text, "cStandard=23");
    }
    app.source("k.c", "const char *built = __TIME__;\nint main(void) {}\n").build();
    assertEquals(1, Collections.frequency(app.build("explain").explained(), "compile k.c"));
    app.variable("SOURCE_DATE_EPOCH", "0").build();
    assertEquals(0, app.build().ran());
  }

  @Test
  public void fileThatTheAssemblerReadsIsNeverStale() throws IOException {
    String program =
        """
        #include <stdio.h>
        __asm__(".pushsection .data; text: .incbin\\t\\"data.txt\\"; .byte 0; .popsection");
        __attribute__((visibility("hidden"))) extern char text[];
        int main(void) { printf("%s", text); }
        """;
    for (String name : NVCC ? List.of("k.c", "k.cu") : List.of("k.c", "k.cu", "openmp.cpp")) {
      app.source(name, program);
      for (String text : List.of("one", "two")) {
        app.write("data.txt", text);
        assertRebuilds(text, "includes=" + name, "openmp=" + name.startsWith("openmp"));
      }
    }
  }

  @Test
  @Category(ClangOnly.class)
  public void replacedCompilerRebuildsAndAnUpToDateBuildStartsNoProcess() throws IOException {
    Path calls = root.resolve("calls");
    app.source("k.cu", PRINT);
    for (String value : List.of("1", "22")) {
      Path clang =
          Disk.script(
              root.resolve("clang++"),
              "echo >> "
                  + calls
                  + "\nexec "
                  + Tools.clang(22)
                  + " -Qunused-arguments -DVALUE="
                  + value
                  + " \"$@\"");
      assertRebuilds(value, "clangPath=" + clang);
      Files.delete(calls);
      assertRebuilds(value, "clangPath=" + clang);
      assertFalse(Files.exists(calls));
    }
  }

  @Test
  @Category(ClangOnly.class)
  public void reactorKeepsOneJobLimitAndAKilledCompilerLeavesNothing() throws IOException {
    Path running = Files.createDirectory(root.resolve("running"));
    Path clang =
        Disk.script(
            root.resolve("clang++"),
            """
            case "$*" in *k.cu*) ;; *) exec CLANG "$@";; esac
            touch ROOT/running/$$; ls ROOT/running | wc -l >> ROOT/counts; sleep 0.2
            CLANG "$@"; status=$?
            rm ROOT/running/$$
            if [ -e ROOT/kill ]; then for last; do :; done; echo partial > "$last"; kill -9 $$; fi
            exit $status
            """
                .replace("CLANG", Tools.clang(22).toString())
                .replace("ROOT", root.toString()));
    StringBuilder modules = new StringBuilder();
    for (String name : List.of("a", "b", "c", "d")) {
      new Sandbox(app.directory().resolve(name)).pom(name, "").source("k.cu", Sandbox.PROGRAM);
      modules.append("<module>").append(name).append("</module>");
    }
    app.write(
        "pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>all</artifactId><version>1</version>"
            + "<packaging>pom</packaging><modules>"
            + modules
            + "</modules></project>");
    String[] settings = {"clangPath=" + clang, "jobs=2", "gpuArchs=80,90"};
    Sandbox.Run run = app.maven(true, "-T4 package", settings);
    assertEquals(40, run.ran());
    assertLacks(run.log(), "thread-safe", "threadSafe");
    assertEquals(
        2,
        Files.readAllLines(root.resolve("counts")).stream()
            .mapToInt(count -> Integer.parseInt(count.strip()))
            .max()
            .orElseThrow());
    assertEquals(List.of(), Disk.files(running));

    Sandbox first =
        new Sandbox(app.directory().resolve("a"))
            .pom("a", "")
            .source("k.cu", Sandbox.PROGRAM.replace("= 1", "= 2"));
    Disk.write(root.resolve("kill"), "");
    assertContains(app.maven(false, "-T4 package", settings).log(), "memory", "jobs");
    assertLacks(Disk.digests(first.output("work")).keySet().toString(), ".ptx");
    Files.delete(root.resolve("kill"));
    assertEquals(10, app.maven(true, "-T4 package", settings).ran());
  }

  @Test
  public void headerWhoseNameMacrosPutTogetherIsNoticedAlsoAfterAClean() throws IOException {
    app.source(
        "k.cpp",
        "#define STR_(x) #x\n"
            + "#define STR(x) STR_(x)\n"
            + "#define VALUE 2\n"
            + "#if !__has_include(STR(CONFIG))\n"
            + "#undef VALUE\n"
            + "#define VALUE 1\n"
            + "#endif\n"
            + PRINT);
    assertRebuilds("1", "defines=CONFIG=site.h");
    app.source("site.h", "").clean();
    assertRebuilds("2", "defines=CONFIG=site.h");
  }
}
