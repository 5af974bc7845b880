package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Jni;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.codehaus.plexus.util.FileUtils;
import org.junit.Test;

/** Native code in jars: what is embedded, and how it loads. */
public class JarIT extends Scenario {
  private static final String NATIVE = "META-INF/native/linux-x86_64/";

  /** Makes a module whose class NAME.Api has the native method answer. */
  private static Sandbox jni(Sandbox module, Pom pom, String name, String answer)
      throws IOException {
    return module
        .pom(pom.set("loaderClass=" + name + ".Loader"))
        .write(
            "src/main/java/" + name + "/Api.java",
            """
            package %s;
            public class Api {
              static { Loader.load(); }
              public static native int answer();
              public static void main(String[] all) { System.out.print(answer()); }
            }
            """
                .formatted(name))
        .source(
            "api.cu",
            """
            #include "%s_Api.h"
            extern "C" int other();
            __global__ void kernel(int *out) { *out = 1; }
            JNIEXPORT jint JNICALL Java_%1$s_Api_answer(JNIEnv *, jclass) { return %s; }
            """
                .formatted(name, answer));
  }

  @Test
  public void twoJarsLoadInOneJvmFromManyThreadsAndClassLoaders() throws IOException {
    // The libraries have one name and one path.
    jni(app, Pom.jar("one", "outputName=native"), "one", "1").build();
    Sandbox two =
        jni(new Sandbox(root.resolve("t w+o")), Pom.jar("two", "outputName=native"), "two", "2");
    two.build();
    Path program =
        Disk.write(
            root.resolve("Many.java"),
            """
            import java.net.*;
            import java.nio.file.Path;
            import java.util.stream.IntStream;
            public class Many {
              public static void main(String[] jars) throws Exception {
                URL[] urls = {Path.of(jars[0]).toUri().toURL(), Path.of(jars[1]).toUri().toURL()};
                ClassLoader[] loaders = {new URLClassLoader(urls), new URLClassLoader(urls), new URLClassLoader(urls)};
                System.out.print(IntStream.range(0, 60).parallel().map(i -> {
                  try {
                    String name = i % 2 == 0 ? "one" : "two";
                    loaders[i % 3].loadClass(name + ".Loader").getMethod("load").invoke(null);
                    return (int) loaders[i % 3].loadClass(name + ".Api").getMethod("answer").invoke(null);
                  } catch (ReflectiveOperationException e) { throw new IllegalStateException(e); }
                }).sum());
              }
            }
            """);
    Path temporaries = Files.createDirectory(root.resolve("tmp"));
    Path jar = app.directory().resolve("target/one-1.jar");
    String folder = "-Djava.io.tmpdir=" + temporaries;
    assertEquals(
        "90",
        app.java(
            folder,
            "-Djava.util.concurrent.ForkJoinPool.common.parallelism=12",
            program,
            jar,
            two.directory().resolve("target/two-1.jar")));
    assertEquals(0, temporaries.toFile().list().length);
    assertEquals("2", app.java("-cp", two.directory().resolve("target/classes"), "two.Api"));

    // As in a fat jar of both.
    Path classes = two.directory().resolve("target/classes");
    Files.copy(
        app.directory().resolve("target/classes/" + NATIVE + "libnative.so"),
        classes.resolve(NATIVE + "libnative.so"),
        StandardCopyOption.REPLACE_EXISTING);
    assertContains(
        app.java("-cp", classes, "two.Api"), "is not the file that org.example:two was built with");

    assertContains(
        app.java("-Dos.arch=aarch64", "-cp", jar, "one.Api"),
        "no native code for linux-aarch64. It has: [linux-x86_64]");
    assertEquals(0, app.build().ran());
  }

  @Test
  public void jarIsNotPackedAgainWhileNothingChanges() throws IOException {
    jni(app, Pom.jar("app"), "a", "1").build();
    Path folder = app.directory().resolve("target/classes/" + NATIVE);
    FileTime written = Files.getLastModifiedTime(folder);

    assertLacks(app.build().log(), "Building jar");
    assertEquals(written, Files.getLastModifiedTime(folder));
  }

  @Test
  public void missingNativeMethodFailsByNameUnlessTheLibraryRegistersIt() throws IOException {
    jni(app, Pom.jar("app"), "a", "1").build();
    app.write(
        "src/main/java/a/More.java",
        "package a; class More { static native int forgotten(int[] x); }");
    assertContains(app.fail(), "a.More.forgotten needs Java_a_More_forgotten");
    app.source(
        "load.cpp",
        "#include <jni.h>\njint JNI_OnLoad(JavaVM *, void *) { return JNI_VERSION_1_8; }\n");
    assertContains(app.fail(), "a.More.forgotten");
    app.build("jniCheck=false");
    app.source(
            "load.cpp",
            """
            #include <jni.h>
            static jint body(JNIEnv *, jclass, jintArray) { return 0; }
            jint JNI_OnLoad(JavaVM *vm, void *) {
              JNIEnv *env;
              vm->GetEnv((void **) &env, JNI_VERSION_1_8);
              JNINativeMethod method = {(char *) "forgotten", (char *) "([I)I", (void *) body};
              return env->RegisterNatives(env->FindClass("a/More"), &method, 1) ? JNI_ERR : JNI_VERSION_1_8;
            }
            """)
        .build();
    assertEquals("1", app.java("-cp", "target/app-1.jar", "a.Api"));
  }

  @Test
  public void libraryLargerThanTheHeapIsCheckedPackedAndLoaded() throws IOException {
    Jni.module(app, Pom.jar("app", "classifier=gpu", "cudaRuntime=none"), "", "1")
        .write("src/main/java/a/More.java", "package a; class More { native void registered(); }")
        .source(
            "large.cpp",
            """
            #include <jni.h>
            asm(".section .rodata; .zero 70 << 20; .asciz \\"registered\\"; .text");
            jint JNI_OnLoad(JavaVM *, void *) { return JNI_VERSION_1_8; }
            """)
        .variable("MAVEN_OPTS", System.getenv("MAVEN_OPTS") + " -Xmx64m")
        .maven(true, "package cuda:package");
    assertTrue(app.zipEntries("app-1-gpu.zip").contains("lib/libapp.so"));
    assertEquals("1", app.java("-Xmx16m", "-cp", "target/app-1-gpu.jar", "a.Api"));
  }

  @Test
  public void libraryThatWouldNotLoadFailsTheBuild() throws IOException {
    jni(app, Pom.jar("app"), "a", "other()");
    assertContains(app.fail(), "undefined reference to `other'");

    app.write("vendor/other.c", "int other(void) { return 5; }");
    app.tool("gcc", "-shared", "vendor/other.c", "-o", "vendor/libother.so");
    jni(app, Pom.jar("app", "libraries=other", "libraryDirectories=vendor"), "a", "other()");
    assertContains(app.fail(), "libapp.so needs libother.so", "embedLibraries");
    assertContains(app.fail("embedLibraries=other,typo"), "embedLibraries names typo");
    app.build("libraries=other,resolv", "embedLibraries=other,resolv");
    assertEquals(
        List.of(NATIVE + "libapp.so", NATIVE + "libother.so", NATIVE + "libresolv.so.2"),
        app.zipEntries("app-1.jar").stream()
            .filter(name -> name.contains(".so"))
            .sorted()
            .toList());
    FileUtils.deleteDirectory(app.directory().resolve("vendor").toFile());
    assertEquals("5", app.java("-cp", "target/app-1.jar", "a.Api"));
  }

  @Test
  public void toolkitLibraryIsFoundByTestsAndItsPlaceIsNotPublished() throws IOException {
    jni(app, Pom.jar("app", "cudaRuntime=shared", "cudaPath=" + Tools.cuda12()), "a", "1");
    assertContains(app.build().log(), "needed where it runs: libcudart.so.12");
    assertEquals("1", app.java("-cp", "target/test-classes:target/classes", "a.Api"));
    assertLacks(
        app.tool("readelf", "-d", "target/classes/" + NATIVE + "libapp.so"), "RUNPATH", "RPATH");
  }

  @Test
  public void otherProjectsLayoutsCanBeReproduced() throws IOException {
    jni(app, Pom.jar("app"), "a", "7").build("embedPath=lib/{os}/{arch}");
    assertEquals(List.of("lib/linux/x86_64/libapp.so"), natives(app, "app-1.jar"));
    app.build("embedPath={os.arch}/{os.name}", "classifier=cuda{cudaMajor}");
    String classified = "app-1-cuda" + Tools.toolchain().toolkit().major() + ".jar";
    assertEquals(List.of(), natives(app, "app-1.jar"));
    assertEquals(List.of("amd64/Linux/libapp.so"), natives(app, classified));
    assertTrue(app.zipEntries(classified).contains("a/"));
    assertEquals("7", app.java("-cp", "target/" + classified, "a.Api"));
    assertEquals("7", app.java("-cp", "target/test-classes:target/classes", "a.Api"));
    assertContains(app.fail("embedPath=../out"), "embedPath cannot be '../out'");
    assertContains(app.fail("embedPath={cpu}"), "{os.arch}");
    app.build("mode=host-only");
    assertEquals(List.of(), natives(app, "app-1.jar"));
  }

  @Test
  public void deviceImagesBecomeResourcesAndGoWithTheirSources() throws IOException {
    app.pom(Pom.jar("app", "embed=PTX, cubin fatbin", "embedPath=/", "gpuArchs=90,80"))
        .source("a/k.cu", "__global__ void a() {}")
        .source("b/k.cu", "__global__ void b() {}")
        .source("a/k.cpp", "not compiled");
    app.build();
    List<String> ofA = List.of("a/k.fatbin", "a/k.ptx", "a/k.sm_80.cubin", "a/k.sm_90.cubin");
    assertEquals(
        Stream.concat(ofA.stream(), ofA.stream().map(name -> "b" + name.substring(1))).toList(),
        natives(app, "app-1.jar"));
    assertContains(app.read("../classes/b/k.ptx"), ".target sm_80", "_Z1bv");
    Files.delete(app.directory().resolve("src/main/cuda/b/k.cu"));
    app.build();
    assertEquals(ofA, natives(app, "app-1.jar"));
  }

  static List<String> natives(Sandbox module, String jar) throws IOException {
    return module.zipEntries(jar).stream()
        .filter(name -> name.matches(".*\\.(so|ptx|cubin|fatbin)"))
        .sorted()
        .toList();
  }
}
