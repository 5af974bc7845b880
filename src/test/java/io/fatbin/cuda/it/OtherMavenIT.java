package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.Test;

/** Another Maven on another JDK, and two builds in one JVM. */
public class OtherMavenIT extends Scenario {
  @Test
  public void reactorWithAJarAndNativeTestsBuildsOnTheOtherMaven() throws IOException {
    new Sandbox(root.resolve("lib"))
        .pom(Pom.cuda("lib", "outputType=static", "rdc=true"))
        .source("k.cu", "__global__ void k() {}\nint five() { return 5; }")
        .write("src/test/cuda/t.cpp", "int five();\nint main() { return five() - 5; }");
    app.pom(Pom.jar("app", "loaderClass=Loader").uses("lib"))
        .source(
            "api.cpp",
            "#include <Api.h>\nint five();\njint Java_Api_get(JNIEnv *, jclass) { return five(); }")
        .write(
            "src/main/java/Api.java",
            "public class Api { static native int get(); public static void main(String[] a) {"
                + " Loader.load(); System.out.print(get()); } }");
    Sandbox all =
        new Sandbox(root)
            .cache(root.resolve("cache"))
            .pom(Pom.reactor("lib", "app"))
            .online()
            .with(Path.of(System.getProperty("it.otherMaven")))
            .variable("JAVA_HOME", Tools.jdk25().toString());
    assertContains(
        all.maven(true, "-V -T2 test").log(), "Apache Maven 3.9", "Java version: 25", "t passed");
    assertLacks(all.build().log(), "[WARNING] Parameter", "validation issues");
    assertEquals("5", app.java("-cp", "target/app-1.jar", "Api"));
    assertEquals(0, all.build().ran());
  }
}
