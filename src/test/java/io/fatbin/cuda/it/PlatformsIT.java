package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Jni;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.Test;

/** One jar for several platforms and CUDA versions. */
public class PlatformsIT extends Scenario {
  private static final String API =
      """
      package a;
      public class Api {
        static native int answer();
        public static void main(String[] all) {
          System.out.print(Loader.driverProblem().orElse("Fine.") + " ");
          Loader.load();
          System.out.print(answer());
        }
      }
      """;

  /** Runs the jar where the driver is a stand-in for this version of CUDA. */
  private String withDriver(int version, String... options) throws IOException {
    Path folder =
        Disk.write(
                root.resolve("driver/d.c"),
                "int cuDriverGetVersion(int *v) { *v = " + version + "; return 0; }")
            .getParent();
    Tools.run(folder, "gcc", "-shared", "d.c", "-o", "libcuda.so.1");
    Disk.script(
        folder.resolve("nvidia-smi"), "echo '| Driver Version: 535.1  CUDA Version: 12.2 |'");
    List<Object> line =
        new ArrayList<>(
            List.of(
                "env",
                "LD_LIBRARY_PATH=" + folder,
                "PATH=" + folder,
                System.getProperty("java.home") + "/bin/java"));
    line.addAll(
        List.of(
            options.length > 0 ? options : new String[] {"--enable-native-access=ALL-UNNAMED"}));
    line.addAll(List.of("-cp", "target/app-1.jar", "a.Api"));
    return app.tool(line.toArray());
  }

  @Test
  public void loaderTakesTheNewestCudaThatTheDriverRuns() throws IOException {
    String execution =
        "<execution><id>%s</id><goals><goal>generate-loader</goal><goal>embed</goal></goals><configuration><outputName>%1$s</outputName>%s</configuration></execution>";
    String executions =
        execution.formatted("twelve", "<cudaPath>" + Tools.cuda12() + "</cudaPath>")
            + execution.formatted("thirteen", "<cudaVersion>13</cudaVersion>");
    Jni.module(
            app,
            Pom.jarWith("<executions>" + executions + "</executions>"),
            "#include <cuda.h>",
            "CUDA_VERSION / 1000")
        .write("src/main/java/a/Api.java", API)
        .online()
        .build();
    assertEquals("Fine. 13", withDriver(14000));
    assertEquals("Fine. 12", withDriver(12080));
    assertEquals(
        "The GPU driver is for CUDA 11.8, too old for org.example:app. Install NVIDIA's driver for"
            + " CUDA 12 or later. 12",
        withDriver(11080));
    assertContains(
        app.java("-cp", "target/app-1.jar", "a.Api"),
        Tools.hasGpu() ? "Fine." : "There is no GPU driver. Install");
    // Without the foreign function API, nvidia-smi answers, before Java refuses to load the
    // library.
    assertContains(
        assertThrows(AssertionError.class, () -> withDriver(11080, "--illegal-native-access=deny"))
            .getMessage(),
        "Fine. ");
  }

  @Test
  public void prebuiltLibrariesAreLoadedInOrderAndPackedOnAnyHost() throws IOException {
    app.pom(Pom.jar("app", "loaderClass=a.Loader"))
        .write("src/main/java/a/Api.java", API)
        .write("z.c", "int six(void) { return 6; }")
        .write("api.c", "int six(void);\nint Java_a_Api_answer(void) { return six() * 7; }")
        .write("src/main/prebuilt/Win64-AMD64/api.dll", "MZ needs z.dll\0")
        .write("src/main/prebuilt/Win64-AMD64/api.lib", "")
        .write("src/main/prebuilt/Win64-AMD64/z.dll", "MZ");
    Files.createDirectories(app.directory().resolve("src/main/prebuilt/linux-x86_64"));
    app.tool(
        "sh",
        "-c",
        "cd src/main/prebuilt/linux-x86_64 && gcc -shared ../../../../z.c -Wl,-soname=libsix.so.1"
            + " -o libsix.so.1 && ln -s libsix.so.1 libsix.so && gcc -shared ../../../../api.c -L."
            + " -lsix -o libapi.so");
    app.build();
    assertContains(app.java("-cp", "target/app-1.jar", "a.Api"), " 42");
    String index = app.read("../classes/META-INF/cuda/org.example/app/windows-x86_64/index");
    assertTrue(index, index.matches("(?s).*/z.dll\t.*/api.dll\t.*") && !index.contains(".lib"));
    List<String> entries = app.zipEntries("app-1.jar");

    app.clean().source("k.cu", "#error");
    assertContains(
        app.maven(true, "package -Dos.name=FreeBSD").log(),
        "built only on Linux",
        "only the prebuilt libraries");
    assertEquals(
        entries.stream().sorted().toList(), app.zipEntries("app-1.jar").stream().sorted().toList());

    app.write("src/main/prebuilt/Win64-AMD64/z.dll", "version https://git-lfs");
    assertContains(
        app.maven(false, "package -Dos.name=FreeBSD").log(),
        "z.dll is no library for windows-x86_64");
  }
}
