package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.testkit.Jni;
import io.fatbin.cuda.testkit.Manual;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;

/** The jars that hold the native code when the main jar does not. */
public class ClassifiedJarIT extends Scenario {
  private static final String PLUGINS = "org.apache.maven.plugins:";

  @Test
  public void classifiedJarIsTheFinishedMainJarPlusNativeCode() throws IOException {
    Pom pom =
        Pom.jar("app", "classifier=gpu")
            .also(
                PLUGINS + "maven-jar-plugin:3.5.1",
                """
                <configuration>
                  <excludes><exclude>application-local.properties</exclude></excludes>
                  <archive><manifest><mainClass>a.Api</mainClass></manifest></archive>
                </configuration>
                """)
            .also(
                PLUGINS + "maven-shade-plugin:3.6.2",
                """
                <executions><execution><goals><goal>shade</goal></goals></execution></executions>
                <configuration><filters><filter>
                  <artifact>*:*</artifact><excludes><exclude>draft.txt</exclude></excludes>
                </filter></filters></configuration>
                """);
    Jni.module(app, pom, "", "7")
        .write("src/main/resources/application-local.properties", "password=x")
        .write("src/main/resources/draft.txt", "")
        .online();
    String reproducibly = "package -Dproject.build.outputTimestamp=2027-01-01T00:00:00Z";
    app.maven(true, reproducibly);
    List<String> main = app.zipEntries("app-1.jar");
    List<String> classified = app.zipEntries("app-1-gpu.jar");
    assertFalse(main.contains("application-local.properties") || main.contains("draft.txt"));
    assertEquals(main, classified.subList(0, main.size()));
    assertEquals(
        List.of(),
        classified.stream()
            .skip(main.size())
            .filter(name -> !name.matches("META-INF/(cuda|native)/.*"))
            .toList());
    assertEquals("7", app.java("-jar", "target/app-1-gpu.jar"));

    Path jar = app.directory().resolve("target/app-1-gpu.jar");
    String digest = Digest.of(jar);
    app.clean().variable("TZ", "Asia/Tokyo").maven(true, reproducibly);
    assertEquals(digest, Digest.of(jar));
  }

  @Test
  public void severalTargetsShareAJarOrGetOneEach() throws IOException {
    Jni.module(
        app, Pom.jarWith(Manual.block("java.md", "<id>arm</id>"), "cudaRuntime=none"), "", "7");
    String toolkit = "cudaPath=" + Tools.cuda12();
    app.build(toolkit);
    assertEquals("7", app.java("-cp", "target/app-1.jar", "a.Api"));
    Path arm =
        app.directory().resolve("target/classes/META-INF/cuda/org.example/app/linux-aarch64");
    assertContains(Files.readString(arm.resolve("index")), "linux-aarch64/libarm.so");
    assertLacks(Files.readString(arm.resolve("index")), "libapp.so");
    assertContains(Files.readString(arm.resolve("cuda-build.json")), "\"linux-aarch64\"");

    app.build(toolkit, "classifier={arch}");
    assertEquals(List.of(), JarIT.natives(app, "app-1.jar"));
    assertEquals(
        List.of("META-INF/native/linux-aarch64/libarm.so"),
        JarIT.natives(app, "app-1-aarch64.jar"));
    assertEquals("7", app.java("-cp", "target/app-1-x86_64.jar", "a.Api"));
    assertEquals("7", app.java("-cp", "target/test-classes:target/classes", "a.Api"));
    assertContains(
        app.maven(false, "cuda:package", toolkit).log(),
        "One zip cannot hold binaries for linux-x86_64, linux-aarch64");
  }

  @Test
  public void reactorUsesItBeforeThereIsAJarAndNothingIsPublishedWithoutOne() throws IOException {
    Pom pom =
        Pom.jar("app", "classifier=gpu")
            .also(
                PLUGINS + "maven-jar-plugin:3.5.1",
                "<configuration><classifier>plain</classifier></configuration>");
    Jni.module(app, pom, "", "7");
    new Sandbox(root.resolve("user"))
        .pom(Pom.plainJar("user").uses("app", "<classifier>gpu</classifier>"))
        .write("src/main/java/User.java", "class User extends a.Api {}");
    Sandbox all =
        new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("app", "user")).online();
    Path staged = app.output("stage-app-1-gpu");
    assertContains(all.maven(true, "-X -T2 process-classes").log(), staged.toString());
    assertEquals("7", app.java("-cp", staged, "a.Api"));
    String log = app.online().maven(false, "install -Dmaven.install.skip").log();
    assertContains(log, "classifier gpu is made from the main jar, but app has none");
    assertLacks(log, "\tat ");
  }
}
