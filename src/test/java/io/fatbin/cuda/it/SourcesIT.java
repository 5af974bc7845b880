package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.Manual;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Scenario;
import java.io.IOException;
import java.util.List;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Source sets, templates and public headers. */
public class SourcesIT extends Scenario {
  @Test
  public void setsAddRootsAndSettings() throws IOException {
    String sets =
        Manual.block("sources.md", "<sourceSets>")
            .replace(
                "</sourceSets>",
                "<sourceSet><directory>target/made</directory></sourceSet></sourceSets>");
    app.configure("<defines>TILE=8</defines><compilerArgs>-Werror</compilerArgs>" + sets)
        .source("name.h", "#define NAME 1\n")
        .source("same.c", "#include <name.h>\nint one(void) { return NAME; }")
        .write("vendor/hash/name.h", "#define NAME 2\n")
        .write("vendor/hash/same.c", "#include <name.h>\nint two(void) { return NAME; }")
        .write("vendor/hash/same_test.c", "#error")
        .source("vendor/hash/same.c", "int three(void) { return 3; }")
        .write("target/made/same.c", "int four(void) { return 4; }")
        .source(
            "kernels/k.cpp",
            "__global__ void k(float *p) { *p /= p[1]; }\nint tile() { return TILE; }")
        .source(
            "main.cpp",
            """
            #include <stdio.h>
            extern "C" int one(), two(), three(), four();
            int tile();
            int main() { printf("%d%d%d%d %d %d", one(), two(), three(), four(), TILE, tile()); }
            """)
        .build();
    assertEquals("1234 8 32", app.run("app"));
    assertContains(app.read("work/app/device/kernels/k.cpp.sm_80.ptx"), "div.approx");
    assertEquals(
        List.of("kernel _Z1kPf"),
        app.registered("app", "sm_80").stream()
            .map(name -> name.replaceFirst("^\\w+", "kernel"))
            .toList());

    assertContains(
        app.configure(sets.replace("kernels/*.cpp", "kernels/*.cc")).fail(),
        "A sourceSet matches no sources",
        "kernels/*.cc");
  }

  @Test
  @Category(ClangOnly.class)
  public void templatesFollowPropertiesAndPublicOnesArePublished() throws IOException {
    app.pom(
            Pom.cuda(
                    "app",
                    "publicHeaderDirectories=src/main/cuda",
                    "templateDirectory=src/main/cuda",
                    "templatePrefix=lib",
                    "excludes=old/name.c")
                .properties("<tile>4</tile>"))
        .source("config.h.in", Manual.block("sources.md", "#cmakedefine01"))
        .source("lib/api.h", "const char *name(void);")
        .source("CMakeLists.txt", "")
        .source("old/name.c.in", "#error excluded")
        .source("new/name.c.in", "const char *name(void) { return \"${project.artifactId}\"; }")
        .source(
            "main.c",
            """
            #include <stdio.h>
            #include <lib/api.h>
            #include <lib/config.h>
            int main(void) { printf("%s %s %d %d", name(), VERSION, TILE, WITH_CHECKS); }
            """)
        .build();
    assertEquals("app 1 4 0", app.run("app"));
    assertEquals(
        List.of("include/lib/api.h", "include/lib/config.h"),
        app.zipEntries("app-1.zip").stream().filter(name -> name.startsWith("include")).toList());
    assertEquals(
        List.of("compile main.c", "link app", "pack app-1.zip"),
        app.maven(true, "package -DWITH_CHECKS=ON", "explain").explained());
    assertEquals("app 1 4 1", app.run("app"));
  }
}
