package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Manual;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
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
            "<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties><dependencies>"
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
