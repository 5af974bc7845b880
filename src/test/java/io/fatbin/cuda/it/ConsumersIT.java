package io.fatbin.cuda.it;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.testkit.Jni;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.util.List;
import org.junit.Test;

/** What other tools make of the plugin's artifacts. */
public class ConsumersIT extends Scenario {
  private static String embedding(String name, String configuration) {
    return "<execution><id>%s</id><goals><goal>generate-loader</goal><goal>embed</goal></goals><configuration><outputName>%1$s</outputName>%s</configuration></execution>"
        .formatted(name, configuration);
  }

  @Test
  public void gradleMakesAFatJarOfAJniJarWithANativeDependency() throws IOException {
    new Sandbox(root.resolve("core"))
        .pom(Pom.cuda("core", "outputType=shared", "linkerArgs=-Wl,-soname,libcore.so.1"))
        .source("core.cpp", "int core() { return 7; }");
    Jni.module(app, Pom.jar("app").uses("core"), "int core();", "core()");
    new Sandbox(root)
        .cache(root.resolve("cache"))
        .pom(Pom.reactor("core", "app"))
        .online()
        .maven(
            true,
            "package org.apache.maven.plugins:maven-deploy-plugin:3.2.0:deploy"
                + " -DaltDeploymentRepository=files::"
                + root.resolve("repository").toUri());
    Sandbox user =
        new Sandbox(root.resolve("user"))
            .write("settings.gradle", "")
            .write(
                "build.gradle",
                """
                plugins { id 'java' }
                repositories { maven { url = uri('../repository') } }
                dependencies { implementation 'org.example:app:1' }
                jar {
                  manifest { attributes 'Main-Class': 'a.Api' }
                  from { configurations.runtimeClasspath.collect { zipTree(it) } }
                }
                """);
    String jvm = "-Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
    user.tool(
        "env",
        "JAVA_HOME=" + System.getProperty("java.home"),
        "JAVA_OPTS=" + jvm,
        Tools.gradle(),
        "-Dorg.gradle.jvmargs=" + jvm,
        "--offline",
        "--no-daemon",
        "--gradle-user-home=" + root.resolve("gradle"),
        "jar");
    assertEquals("7", user.java("-jar", "build/libs/user.jar"));
  }

  @Test
  public void everyLayoutLoadsFromSpringBootsJar() throws IOException {
    Jni.module(
        new Sandbox(root.resolve("nested")),
        Pom.jar("nested", "embedPath=lib/{os}/{arch}"),
        "",
        "7");
    Pom boot =
        Pom.jarWith(
                "<executions>"
                    + embedding("usual", "<includes>*.cpp</includes>")
                    + embedding(
                        "xgboost",
                        "<includes>*.cpp</includes><embedPath>lib/{os}/{arch}</embedPath>")
                    + embedding("top", "<includes>*.cpp</includes><embedPath>/</embedPath>")
                    + embedding("systemds", "<embed>ptx</embed><embedPath>kernels</embedPath>")
                    + embedding(
                        "cudf",
                        "<includes>*.cpp</includes><embedPath>{os.arch}/{os.name}</embedPath><classifier>gpu</classifier>")
                    + "</executions>",
                "loaderClass=Loader")
            .uses("nested", "")
            .also(
                "org.springframework.boot:spring-boot-maven-plugin:4.2.1",
                "<executions><execution><goals><goal>repackage</goal></goals></execution></executions>");
    app.pom(boot)
        .source("k.cu", "__global__ void k() {}")
        .source("own.cpp", "#include <Main.h>\njint Java_Main_own(JNIEnv *, jclass) { return 4; }")
        .write(
            "src/main/java/Main.java",
            """
            public class Main {
              static native int own();
              public static void main(String[] all) {
                Loader.load();
                System.out.print(own() + " " + a.Api.answer() + " " + new String(Loader.image("k.ptx")).contains("_Z1kv"));
              }
            }
            """);
    new Sandbox(root)
        .cache(root.resolve("cache"))
        .pom(Pom.reactor("nested", "app"))
        .online()
        .build();
    assertTrue(
        app.zipEntries("app-1-gpu.jar")
            .containsAll(
                List.of(
                    "BOOT-INF/classes/lib/linux/x86_64/libxgboost.so", "amd64/Linux/libcudf.so")));
    assertEquals("4 7 true", app.java("-jar", "target/app-1.jar"));
    assertEquals("4 7 true", app.java("-jar", "target/app-1-gpu.jar"));
  }
}
