package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.Disk;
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
import java.util.Map;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Libraries as they are shipped: versioned, stripped, linked whole, and found by CMake. */
public class ShippingIT extends Scenario {
  @Test
  public void gdbFindsWhatWasStrippedFromAJarsLibrary() throws IOException {
    Jni.module(
            app,
            Pom.jar("app", "strip=all", "debug=host", "soVersion=2", "rdc=true"),
            "int answer(int);",
            "answer(6)")
        .source(
            "k.cu",
            "__global__ void k(int *p) { *p = 1; }\n"
                + "int answer(int factor) { return factor * 7; }\n")
        .build();
    assertEquals("42", app.java("-cp", "target/app-1.jar", "a.Api"));
    String library = "target/classes/META-INF/native/linux-x86_64/libapp.so";
    String listing = app.tool("readelf", "-S", "-d", library);
    assertContains(listing, "[libapp.so.2]");
    assertLacks(listing, ".debug_", ".symtab");
    String symbols = "set debug-file-directory " + app.unpack("app-1-debug-info.zip");
    assertContains(
        app.tool("gdb", "-batch", "-iex", symbols, "-ex", "info scope answer", library),
        "Symbol factor");
    String ptx = app.read("work/app/device/k.cu.sm_80.ptx");
    assertContains(ptx, ".loc");
    assertLacks(ptx, ", debug");
    assertEquals(0, app.build().ran());

    app.build("strip=none");
    assertContains(app.tool("readelf", "-S", library), ".debug_info");
    assertFalse(Files.exists(app.output("lib/.debug/libapp.so.debug")));
  }

  @Test
  @Category(ClangOnly.class)
  public void wholeArchivesKeepCodeThatNothingCalls() throws IOException {
    String registers =
        "#include <stdio.h>\n"
            + "__attribute__((constructor)) static void hello(void) { printf(\"%s\"); }";
    new Sandbox(root.resolve("lib"))
        .pom(Pom.cuda("lib", "outputType=static", "outputName=ops"))
        .source("ops.c", registers.formatted("a"));
    app.write("ext/ext.c", registers.formatted("b"))
        .tool(
            "sh",
            "-c",
            "cd ext && gcc -c ext.c && ar rc libext.a ext.o && gcc -shared ext.c -o libext.so");
    app.pom(Pom.cuda("app", "libraryDirectories=ext").uses("lib"))
        .source("main.c", "int main(void) {}");
    Sandbox all = new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("lib", "app"));
    all.build("wholeArchives=lib,ext");
    assertEquals("ab", app.run("app"));
    assertContains(
        all.fail("wholeArchives=opps"), "wholeArchives names opps, which is no dependency");
  }

  @Test
  public void archiveIndexesAnObjectThatHasOnlyIntermediateCode() throws IOException {
    app.pom(Pom.cuda("app", "outputType=static", "compiler=nvcc", "hostArgs=@lto.rsp"))
        .write("lto.rsp", "-flto")
        .source("seven.c", "int seven(void) { return 7; }")
        .build();
    assertContains(app.tool("nm", "--print-armap", app.output("lib/libapp.a")), "seven in ");
  }

  @Test
  public void hostLtoInlinesAcrossSourcesAndLeavesKernelsAlone() throws IOException {
    app.pom(Pom.cuda("app", "hostArgs=-flto"))
        .source("k.cu", "__global__ void k() {}\nint six() { return 6; }")
        .source("seven.cpp", "int seven() { return 7; }")
        .source(
            "main.cpp",
            "#include <stdio.h>\n"
                + "int six(), seven();\n"
                + "int main() { printf(\"%d\", six() * seven()); }")
        .build();
    assertEquals("42", app.run("app"));
    assertLacks(app.tool("nm", app.output("bin/app")), "seven");
    assertEquals(List.of("sm_80.cubin", "sm_80.ptx"), app.images("bin/app"));
    Map<String, String> first = app.results();
    app.clean().build("cache=false");
    assertEquals(first, app.results());
  }

  @Test
  @Category(ClangOnly.class)
  public void cmakeFindsStaticAndSharedLibraries() throws IOException {
    Sandbox base =
        new Sandbox(root.resolve("base"))
            .pom(Pom.cuda("base", "outputType=shared", "soVersion=3"))
            .write("src/main/include/base.h", "int six();")
            .source("six.cpp", "int six() { return 6; }");
    app.pom(
            Pom.cuda("geometry", "outputType=static", "rdc=true", "deviceLink=true", "libraries=m")
                .uses("base"))
        .write("src/main/include/geometry.h", "#include <base.h>\nint answer();")
        .source(
            "k.cu",
            "#include <geometry.h>\n__global__ void k() {}\nint answer() { return six() * 7; }");
    new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("base", "app")).build();
    Path user = root.resolve("user");
    Disk.write(
        user.resolve("main.cpp"),
        "#include <geometry.h>\n#include <cstdio>\nint main() { printf(\"%d\", answer()); }");
    Disk.write(
        user.resolve("CMakeLists.txt"),
        """
        cmake_minimum_required(VERSION 3.17)
        project(viewer CXX)
        add_executable(viewer main.cpp)
        find_package(geometry 2 QUIET)
        if(geometry_FOUND)
          message(FATAL_ERROR "version 1 was taken for 2")
        endif()
        find_package(geometry REQUIRED)
        """
            + Manual.block("linking.md", "find_package"));
    Tools.run(
        user,
        Tools.cmake(),
        "-B",
        "build",
        "-DCUDAToolkit_ROOT=" + Tools.toolchain().toolkit().home(),
        "-DCMAKE_PREFIX_PATH=" + app.unpack("geometry-1.zip") + ";" + base.unpack("base-1.zip"));
    Tools.run(user, Tools.cmake(), "--build", "build");
    assertEquals("42", Tools.run(user, "env", "-i", "build/viewer"));
  }
}
