package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;

/** A reactor that Maven builds on several threads. */
public class ParallelReactorIT extends Scenario {
  @Test
  public void reactorWithAJarAndNativeTestsBuildsWithoutWarnings() throws IOException {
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
        new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("lib", "app")).online();
    assertContains(all.maven(true, "-T2 test").log(), "t passed");
    assertLacks(all.build().log(), "[WARNING] Parameter", "validation issues");
    assertEquals("5", app.java("-cp", "target/app-1.jar", "Api"));
    assertEquals(0, all.build().ran());
  }

  @Test
  public void jitIsStoppedOnlyWhereNoJavaIsBuilt() throws IOException {
    String twoCores = "-XX:ActiveProcessorCount=2 -XX:TieredStopAtLevel=1";
    Path directives = app.directory().resolve("target/cuda/state/jit.json");
    app.source("k.cu", Sandbox.PROGRAM).variable("MAVEN_OPTS", twoCores).build("cache=false");
    assertTrue(Files.exists(directives));
    app.clean()
        .online()
        .pom(Pom.jar("app"))
        .source("k.cu", "__global__ void k() {}")
        .build("cache=false");
    assertFalse(Files.exists(directives));
  }
}
