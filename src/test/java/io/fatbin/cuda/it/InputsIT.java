package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.testkit.ClangOnly;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Links;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Paths, texts and settings as people have them. */
public class InputsIT extends Scenario {
  @Test
  public void linkToAHeaderWithPragmaOnceIsNotACopyOfIt() throws IOException {
    String header = "#pragma once\nstruct Once {};\n";
    Path second = app.directory().resolve("src/main/cuda/second.h");
    app.source("first.h", header)
        .source("main.cpp", "#include \"first.h\"\n#include \"second.h\"\nint main() {}");
    Links.point(second, Path.of("first.h"));
    app.build("compiler=clang");
    Files.delete(second);
    assertContains(app.source("second.h", header).fail("compiler=clang"), "redefinition of 'Once'");
  }

  private static final String ODD = "a b,'c\"$HOME#é%=;";

  @Test
  public void oddCharactersInPathsAndDefines() throws IOException {
    Sandbox module =
        new Sandbox(root.resolve(ODD + "/app"))
            .variable("LC_ALL", "C.UTF-8")
            .variable("LANGUAGE", "de")
            .variable("MAVEN_OPTS", "-Duser.language=tr -Duser.country=TR")
            .variable("MAVEN_BASEDIR", root.toString());
    module
        .configure(
            """
            <sourceDirectory>.</sourceDirectory><rdc>true</rdc><outputName>my app,$é</outputName><debug>LINES</debug>
            <includeDirectories>
              <folder>-in %s</folder>
              <folder/>
            </includeDirectories>
            <defines><define>TEXT="$HOME, 'é' \\"#\\""</define></defines>
            <libraries>m,
              pthread</libraries>
            <gpuArchs>${undefined.archs}</gpuArchs>\
            """
                .formatted(ODD))
        .write("-in " + ODD + "/h é#$.h", "#define VALUE 1\n")
        .write("@b " + ODD + ".cu", "__device__ int far() { return 1; }\n")
        .write("-o.c", "int other;\n")
        .write(
            "-a.cu",
            "#include <cstdio>\n"
                + "#include <h é#$.h>\n"
                + "__device__ int far();\n"
                + "__global__ void k(int *p) { *p = far(); }\n"
                + "int main() { std::printf(\"%s %d\", TEXT, VALUE); }\n");
    assertLacks(module.build().log(), "WARNING");
    assertEquals("$HOME, 'é' \"#\" 1", module.run("my app,$é"));
    assertEquals(0, module.build().ran());
    module.write("-in " + ODD + "/h é#$.h", "#define VALUE 2\n").build();
    assertEquals("$HOME, 'é' \"#\" 2", module.run("my app,$é"));
  }

  @Test
  public void linksLoopsAndEncodings() throws IOException {
    Path real = root.resolve("real");
    Disk.write(
        real.resolve("bom.cu"),
        "\uFEFF#include <cstdio>\r\n"
            + "#include \"deep/latin.h\"\r\n"
            + "__global__ void k() {}\r\n"
            + "int main() { std::printf(\"%d\", value()); }\r\n");
    Path latin = Disk.write(real.resolve("deep/latin.h"), "");
    Files.writeString(latin, "// größe\ninline int value() { return 1; }\n", ISO_8859_1);
    Disk.link(real.resolve("deep/up"), Path.of(".."));
    Disk.link(real.resolve("deep/top"), root);
    Disk.link(real.resolve("self"), Path.of("self"));
    Disk.link(real.resolve("dangling.cu"), Path.of("nowhere"));
    Disk.link(app.directory().resolve("src/main/cuda"), real);
    Disk.link(app.directory().resolve("src/main/include/again"), Path.of("."));
    app.build();
    assertEquals("1", app.run("app"));
    Files.writeString(latin, "// größe\ninline int value() { return 2; }\n", ISO_8859_1);
    app.build();
    assertEquals("2", app.run("app"));
  }

  @Test
  @Category(ClangOnly.class)
  public void compilerThatPrintsAGigabyteLeavesTheHeapAlone() throws IOException {

    Path clang =
        Disk.script(
            root.resolve("clang++"),
            "case \"$*\" in *k.cu*) head -c 500M /dev/zero | tr '\\0' x >&2; head -c 500M"
                + " /dev/zero; exit 1;; esac\n"
                + "exec "
                + Tools.clang(22)
                + " \"$@\"");
    app.source("k.cu", Sandbox.PROGRAM);
    ProcessRunner.Exit exit =
        new LocalProcesses()
            .run(
                app.line("package", "clangPath=" + clang),
                app.directory(),
                Map.of("MAVEN_OPTS", "-Xmx200m"));
    assertContains(exit.text(), "more bytes are not shown", "Could not compile k.cu");
  }

  @Test
  @Category(ClangOnly.class)
  public void anotherAssemblerOnPathBuildsAgain() throws IOException {
    app.source("main.c", "int main(void) {}").build("compiler=nvcc");
    Disk.script(root.resolve("bin/as"), "echo 'error: the other assembler' >&2; exit 1");
    assertContains(
        app.firstOnPath(root.resolve("bin")).fail("compiler=nvcc"), "the other assembler");
  }

  @Test
  public void variablesThatAreInNoKeyReachNoTool() throws IOException {
    String flag = "-DLEGACY";
    Path compiler =
        Disk.script(
            root.resolve("compiler"), "exec " + (NVCC ? "g++" : Tools.clang(22)) + " \"$@\" $MORE");
    app.variable("INCLUDES", flag)
        .variable("NVCC_APPEND_FLAGS", flag)
        .variable("MORE", flag)
        .source("k.cu", "#ifdef LEGACY\n#error A variable came through\n#endif\n" + Sandbox.PROGRAM)
        .build((NVCC ? "hostCompiler=" : "clangPath=") + compiler);
    assertEquals("", app.run("app"));
  }

  /** The plugin starts programs with LC_ALL=C, and so the tests start Maven. */
  @Test
  @Category(ClangOnly.class)
  public void whatAnAsciiLocaleCannotSpellIsAnErrorThatSaysWhatToSet() throws IOException {
    String advice = "LC_ALL=C.UTF-8";
    String plain = "#include <stdio.h>\nint main(void) { printf(\"%s\", UNIT); }\n";
    app.configure("<defines><define>UNIT=\"µs\"</define></defines>").source("main.c", plain);
    assertContains(app.variable("LC_ALL", "C").fail(), "defines 'UNIT=", advice);

    app.configure("").source("main.c", "#include \"größe.h\"\n" + plain);
    app.source("größe.h", "#define UNIT \"µs\"\n").source("übrig/größe.c", "int size;\n");
    app.variable("LC_ALL", "C.UTF-8").build();
    assertEquals("µs", app.run("app"));
    assertContains(app.variable("LC_ALL", "C").fail(), "e.c' is not ASCII", advice);
    assertContains(app.fail("includes=main.c"), "e.h' is not ASCII", advice);

    app.source("main.c", "#define UNIT \"µs\"\n" + plain).build("includes=main.c");
    assertEquals("µs", app.run("app"));
  }
}
