package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Manual;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.Test;

/** The poms of the manual, as they stand there. They share one run of Maven. */
public class RecipesIT extends Scenario {
  private Sandbox module(String name, String xml) throws IOException {
    return new Sandbox(root.resolve(name))
        .write(
            "pom.xml",
            "<project><modelVersion>4.0.0</modelVersion><groupId>org.example</groupId><version>1.0</version>"
                + (xml.startsWith("<artifactId>") ? "" : "<artifactId>" + name + "</artifactId>")
                + xml.replaceFirst(
                    "(cuda-maven-plugin</artifactId>\\s*<version>)[^<]*",
                    "$1" + System.getProperty("it.version"))
                + "</project>");
  }

  private static String readme() throws IOException {
    return Manual.block("../README.md", "<packaging>cuda</packaging>");
  }

  private Sandbox fromCMake() throws IOException {
    String build = readme().substring(readme().indexOf("<build>"));
    return module(
            "blur",
            Manual.block("from-cmake.md", "<artifactId>blur")
                    .replace("third_party", "third_party,target/generated")
                + build.replace(
                    "<build>", "<build>" + Manual.block("from-cmake.md", "<filtering>")))
        .write(
            "src/main/templates/config.h",
            "#define VERSION \"@project.version@ ${project.artifactId}\"\n")
        .write("third_party/tile.h", "static_assert(TILE == 16);\n")
        .write(
            "src/blur.cu", "#include <tile.h>\n__global__ void blur(float *p) { *p = sinf(*p); }")
        .write(
            "src/io.cpp",
            """
            #include <config.h>
            #include <string_view>
            static_assert(std::string_view(VERSION) == "1.0 blur");
            """);
  }

  private Sandbox severalBinaries() throws IOException {
    return module(
            "tools",
            readme()
                .replace(
                    "</plugin>",
                    "<configuration>"
                        + Manual.block("reference.md", "GREETING")
                        + "</configuration>"
                        + Manual.block("linking.md", "<id>core</id>")
                        + "</plugin>")
                .replace("sm_80,sm_90", "sm_80"))
        .source("core/core.cpp", "const char *core() { return GREETING; }")
        .source(
            "tool.cu",
            "#include <cstdio>\n"
                + "#include <utility>\n"
                + "const char *core();\n"
                + "int main() { std::printf(\"%s %d\", core(), PAIR(1, 2).second); }");
  }

  private Sandbox javaWithADependency() throws IOException {
    module("geometry", readme()).write("src/main/include/sides.h", "#define SIDES 3\n");
    return module(
            "shapes",
            "<properties><maven.compiler.release>25</maven.compiler.release></properties><dependencies>"
                + Manual.block("dependencies.md", "<type>cuda</type>")
                + "</dependencies><build><plugins>"
                + Manual.block("java.md", "<plugin>")
                + "</plugins></build>")
        .source(
            "api.cpp",
            "#include <Api.h>\n"
                + "#include <sides.h>\n"
                + "jint Java_Api_get(JNIEnv *, jclass) { return SIDES; }")
        .write(
            "src/main/java/Api.java",
            "public class Api { static native int get(); public static void main(String[] a) {"
                + " org.example.ShapesLoader.load(); System.out.print(get()); } }");
  }

  @Test
  public void commandsForNativeTestsDoWhatTheirPageSays() throws IOException {
    app.source("main.c", "int main(void) {}");
    for (String name : List.of("scan1", "sort", "other")) {
      app.write("src/test/cuda/" + name + ".c", "int main(void) {}");
    }
    // The real one needs a GPU.
    Disk.script(root.resolve("bin/compute-sanitizer"), "echo \"sanitized $1\"; exec \"$2\"");
    Disk.script(
        root.resolve("bin/mvn"), "exec '" + String.join("' '", app.line("--errors")) + "' \"$@\"");
    app.maven(true, "package -Dmaven.test.skip");
    assertFalse(Files.exists(app.output("test")));
    List<String> logs = new ArrayList<>();
    for (String command : Manual.block("testing.md", "testLauncher").lines().toList()) {
      logs.add(app.tool("sh", "-c", "PATH=$PWD/../bin:$PATH; " + command));
    }
    assertContains(logs.get(0), "Tests run: 2,");
    assertLacks(logs.get(1), "Tests run");
    assertContains(logs.get(2), "Tests run: 3, Failures: 0");
    assertContains(
        Files.readString(app.directory().resolve("target/surefire-reports/cuda.sort.native.txt")),
        "sanitized --error-exitcode=1");
  }

  @Test
  public void settingsForOtherKindsOfCodeTakeEffect() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM);
    assertContains(phases(Manual.block("lto.md", "mvn package")), "lto-bc");
    assertContains(phases(Manual.block("other-hosts.md", "mvn package")), "host-cuda (aarch64-");
    app.variable("HIP_DEVICE_LIB_PATH", Tools.rocmDeviceLibraries().toString())
        .pom(Pom.cuda("app").properties(Manual.block("hip.md", "cuda.gpuArchs")));
    assertContains(phases("mvn package"), "device-hip, gfx90a");
    app.source("region.c", "")
        .pom(Pom.cuda("app", "includes=*.c").properties(Manual.block("openmp.md", "cuda.openmp")));
    assertContains(phases("mvn package"), "device-openmp");
  }

  private String phases(String command) throws IOException {
    return app.maven(true, command.strip().replace("mvn package", "cuda:phases")).log();
  }

  @Test
  public void eachBuildsWhatItsPageSays() throws IOException {
    Sandbox blur = fromCMake();
    Sandbox tools = severalBinaries();
    Sandbox shapes = javaWithADependency();
    new Sandbox(root)
        .cache(root.resolve("cache"))
        .pom(Pom.reactor("blur", "tools", "geometry", "shapes"))
        .online()
        .build("cudaPath=" + Tools.cuda12());
    assertEquals(List.of("sm_80.cubin", "sm_80.ptx", "sm_90.cubin"), blur.images("lib/libblur.so"));
    assertContains(blur.tool("readelf", "-d", blur.output("lib/libblur.so")), "libcublas.so");
    assertEquals("hello, world 2", tools.run("tool"));
    assertEquals("3", shapes.java("-cp", "target/shapes-1.0.jar", "Api"));
  }
}
