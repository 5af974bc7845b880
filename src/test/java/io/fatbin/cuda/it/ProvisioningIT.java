package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Manual;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Slow;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.util.regex.Pattern;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Toolchains that the plugin installs, with the real micromamba or conda. */
@ColdCache
public class ProvisioningIT extends Scenario {
  @Test
  @Category(Slow.class)
  public void provisionedToolchainAloneBuildsAJarForOldLinux() throws Exception {
    // These are on the tests' PATH only if a user has put them there.
    app.variable("CUDA_PATH", "")
        .variable("PATH", "/usr/local/bin:/usr/bin:/bin:" + Tools.installer().getParent());
    app.pom(
            Pom.jar("app", "loaderClass=Loader", "libraries=nvrtc")
                .properties(Manual.block("toolchains.md", "cuda.glibcVersion")))
        .write(
            "src/main/java/Api.java",
            "public class Api { static native int get(); public static void main(String[] a) {"
                + " Loader.load(); System.out.print(get()); } }")
        .source(
            "k.cu",
            """
            #include <Api.h>
            #include <cuda_profiler_api.h>
            #include <nvrtc.h>
            #include <nvtx3/nvToolsExt.h>
            #include <string>
            __global__ void k() {}
            jint Java_Api_get(JNIEnv *, jclass) {
              int major, minor;
              nvrtcVersion(&major, &minor);
              return std::stoi(std::to_string(CUDART_VERSION + __clang_major__)) + major;
            }
            """);
    assertContains(app.fail("compiler=clang"), "cudaVersion asks for CUDA 12.9", "offline");
    String log = app.online().build("compiler=clang").log();
    assertContains(
        log,
        "Installing CUDA 12.9",
        "Installing clang 23",
        "Using clang 23",
        "cuda-maven-plugin-toolchains/CUDA-12.9");
    assertEquals("12125", app.java("-cp", "target/test-classes:target/classes", "Api"));
    assertRunsOnOldLinux();
    assertLacks(app.build("compiler=clang").log(), "Installing");

    app.source(
        "k.cu",
        "#include <Api.h>\n"
            + "#include <string>\n"
            + "__global__ void k() {}\n"
            + "jint Java_Api_get(JNIEnv *, jclass) { return std::stoi(\"1\"); }\n");
    assertLacks(app.build("compiler=nvcc").log(), "Installing");
    assertRunsOnOldLinux();
  }

  private void assertRunsOnOldLinux() throws IOException {
    String needs =
        app.tool("readelf", "-V", "-d", "target/classes/META-INF/native/linux-x86_64/libapp.so");
    assertLacks(needs, "GLIBCXX", "libstdc++", "PATH");
    assertEquals(
        needs, 0, Pattern.compile("GLIBC_2\\.(1[89]|[2-9]\\d)").matcher(needs).results().count());
  }

  @Test
  public void toolchainsXmlIsHonoured() throws IOException {
    String entry = Manual.block("toolchains.md", "<toolchain>").replace("/opt/cuda-12.9", "%s");
    app.source("k.cu", Sandbox.PROGRAM)
        .write(
            "toolchains.xml", "<toolchains>" + entry.formatted(Tools.cuda12()) + "</toolchains>");
    assertContains(
        app.maven(true, "-t toolchains.xml cuda:doctor").log(), "CUDA 12.9", "toolchains.xml");
    assertContains(
        app.maven(true, "-t toolchains.xml cuda:phases", "cudaVersion=12").log(),
        Tools.cuda12().toString());
    assertContains(
        app.fail("cudaVersion=13", "cudaPath=" + Tools.cuda12()), "but cudaVersion is 13");
  }
}
