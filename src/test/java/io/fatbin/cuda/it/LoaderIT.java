package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Jni;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.Test;

/** The generated loader runs its jar's own code, and no other. */
public class LoaderIT extends Scenario {
  /** Calls a.Api of each jar in a class loader of its own, whose parent has the first jar. */
  private static final String EACH =
      """
      import java.net.*;
      import java.nio.file.*;
      public class Each {
        public static void main(String[] jars) throws Exception {
          ClassLoader parent = new URLClassLoader(new URL[] {Path.of(jars[0]).toUri().toURL()});
          for (String jar : jars) {
            Class<?> api = new URLClassLoader(new URL[] {Path.of(jar).toUri().toURL()}, parent) {
              @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return name.startsWith("a.") ? findClass(name) : super.loadClass(name, resolve);
              }
            }.loadClass("a.Api");
            System.out.print(api.getMethod("answer").invoke(null) + " ");
          }
        }
      }
      """;

  /**
   * The answer's digits are a dependency's version; that of a vendored library with the name of one
   * of the JDK's; the calls that the dependency has counted in an inline function's static; and
   * whether the CUDA runtime is the one that the process loaded first.
   */
  private Path version(int version) throws IOException {
    String calls = "inline int &calls() { static int count; return count; }\n";
    new Sandbox(root.resolve("core"))
        .pom(Pom.cuda("core", "outputType=shared", "cudaRuntime=none"))
        .source("core.cpp", calls + "int core() { calls()++; return " + version + "; }");
    app.write("vendor/net.cpp", "inline int value = " + version + ";\nint net() { return value; }")
        .write("vendor/net.map", "NET_1 { global: *; };")
        .tool(
            "g++",
            "-std=c++17",
            "-shared",
            "-fPIC",
            "-Wl,-soname,libnet.so,--version-script=vendor/net.map",
            "vendor/net.cpp",
            "-o",
            "vendor/libnet.so");
    Pom pom =
        Pom.jar(
                "app",
                "libraries=net",
                "libraryDirectories=vendor",
                "cudaRuntime=shared",
                "embedLibraries=net,cudart")
            .uses("core");
    Jni.module(
        app,
        pom,
        calls
            + """
            #include <cuda_runtime.h>
            #include <cstdlib>
            #include <string>
            int core(), net();
            bool hasFirstRuntime() {
              std::string own = std::to_string((size_t) &cudaGetLastError);
              setenv("FIRST_RUNTIME", own.c_str(), 0);
              return own == getenv("FIRST_RUNTIME");
            }
            int answer() {
              int versions = 10 * core() + net();
              return 100 * versions + 10 * calls() + hasFirstRuntime();
            }
            """,
        "answer()");
    new Sandbox(root)
        .cache(root.resolve("cache"))
        .pom(Pom.reactor("core", "app"))
        .build("cudaPath=" + Tools.cuda12());
    return Files.copy(app.directory().resolve("target/app-1.jar"), root.resolve(version + ".jar"));
  }

  @Test
  public void eachClassLoaderRunsItsOwnLibrariesAndSharesTheToolkits() throws IOException {
    Path one = version(1);
    Path two = version(2);
    Path each = Disk.write(root.resolve("Each.java"), EACH);
    assertEquals("1111 2211 1111 ", app.java(each, one, two, one));

    Path volume = volume();
    assertEquals("1111 2211 1111 ", app.java("-Djava.io.tmpdir=" + volume, each, one, two, one));
    assertEquals(0, volume.toFile().list().length);
  }

  @Test
  public void functionThatJavasOwnZlibWouldReplaceIsRefusedUnlessLinkedStatically()
      throws IOException {
    app.write("vendor/own.c", "int compress(void) { return 7; }")
        .tool("sh", "-c", "cd vendor && gcc -fPIC -c own.c && gcc -shared own.o -o libown.so");
    Jni.module(
        app,
        Pom.jar("app", "cudaRuntime=none", "libraryDirectories=vendor"),
        "extern \"C\" int compress();",
        "compress()");
    assertContains(
        app.fail("libraries=own", "embedLibraries=own"), "libapp.so calls compress of libown.so");
    app.build("libraries=vendor/own.o");
    assertEquals("7", app.java("-cp", "target/app-1.jar", "a.Api"));
  }

  @Test
  public void loaderIsPlainJava8AndLeavesOthersNothingToSwap() throws IOException {
    Jni.module(
            app,
            Pom.jar("app", "cudaRuntime=none"),
            """
            #include <filesystem>
            #include <cstdlib>
            // Counted while the library is being loaded.
            using Files = std::filesystem::directory_iterator;
            const int files = std::distance(Files(getenv("VOLUME")), Files());
            """,
            "files")
        .build();
    Path volume = volume();

    assertEquals(
        "0",
        app.tool(
            "env",
            "VOLUME=" + volume,
            System.getProperty("java.home") + "/bin/java",
            "--enable-native-access=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + volume,
            "-cp",
            "target/app-1.jar",
            "a.Api"));
    app.tool(
        System.getProperty("java.home") + "/bin/javac",
        "--release=8",
        "-Xlint:all,-options",
        "-Werror",
        "-d",
        root,
        "target/generated-sources/cuda/a/Loader.java");
  }

  /** A temporary folder that all may write to, and that is not sticky. */
  private Path volume() throws IOException {
    return Files.setPosixFilePermissions(
        Files.createDirectory(root.resolve("volume")),
        PosixFilePermissions.fromString("rwxrwxrwx"));
  }
}
