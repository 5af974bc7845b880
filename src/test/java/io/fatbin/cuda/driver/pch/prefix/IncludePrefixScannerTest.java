package io.fatbin.cuda.driver.pch.prefix;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.driver.includes.HeaderSearchPath;
import io.fatbin.cuda.driver.includes.ScannedFiles;
import io.fatbin.cuda.testkit.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Which headers may be included ahead of a source. */
public class IncludePrefixScannerTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private Path root;
  private IncludePrefix found;
  private List<String> flags = List.of();

  @Before
  public void createToolchain() throws IOException {
    root = temporary.getRoot().toPath().toRealPath();
    for (String name :
        List.of("string", "vector", "cmath", "cooperative_groups.h", "GL/gl.h", "assert.h")) {
      write("system/" + name, "");
    }
  }

  private void write(String name, String text) throws IOException {
    Disk.write(root.resolve(name), text);
  }

  private String prefix(String text) throws IOException {
    write("src/k.cu", text);
    HeaderSearchPath search =
        HeaderSearchPath.of(List.of("-I", "src", "-internal-isystem", root + "/system"), List.of());
    found =
        new IncludePrefixScanner(new ScannedFiles(root), search, MacroTracker.givenBy(flags))
            .prefixOf(Path.of("src/k.cu"));
    return String.join(" ", found.sorted((a, b) -> 0));
  }

  @Test
  public void commentsAndLineEndingsDoNotMatter() throws IOException {
    assertEquals(
        "string cmath vector",
        prefix(
            "\uFEFF/* #include <x>\r\n"
                + "*/ // more \\\r\n"
                + " int a;\r\n"
                + "  # include <string> // why\r\n"
                + "#include <cmath>\r\n"
                + "#inc\\\r\n"
                + "lude\"vector\""));
  }

  @Test
  public void posixHeadersAndTheToolkitsLibrariesBelongToTheLead() throws IOException {
    write("system/dlfcn.h", "");
    write("system/cublas.h", "");
    assertEquals(
        "dlfcn.h cublas.h vector",
        prefix("#include <dlfcn.h>\n#include <cublas.h>\n#include <vector>\n"));
  }

  /** In strict POSIX mode, unistd.h declares another getopt unless this header came first. */
  @Test
  public void getoptKeepsItsPlace() throws IOException {
    write("system/unistd.h", "");
    write("system/getopt.h", "");
    assertEquals("unistd.h", prefix("#include <unistd.h>\n#include <getopt.h>\n"));
  }

  @Test
  public void anythingThatCouldMatterEndsTheLead() throws IOException {
    write("src/unguarded.h", "int x;\n");
    write("src/computed.h", "#pragma once\n#include NAME\n");
    for (String cause :
        List.of(
            "#pragma pack(1)",
            "#if X > 1",
            "#ifdef __CUDA_ARCH__",
            "#if !(defined(A) || defined(B))",
            "#endif",
            "#error no",
            "int x;",
            "using namespace std;",
            "extern \"C\" {",
            "#include NAME",
            "#include <missing>",
            "#include <GL/gl.h>",
            "#line 7",
            "#include \"unguarded.h\"",
            "#include \"computed.h\"",
            "namespace cg = cooperative_groups;")) {
      assertEquals(
          cause, "string", prefix("#include <string>\n" + cause + "\n#include <vector>\n"));
    }
  }

  @Test
  public void leadGoesOnInsideProjectHeadersUntilTheirFirstCode() throws IOException {
    write("src/list.h", "#include <string>\n");
    write(
        "src/more.h",
        "#if !defined(MORE_H)\n#define MORE_H 1\n#include <cmath>\n#endif // MORE_H\n");
    write(
        "src/k.h",
        "#pragma once\n#include <vector>\nauto s = R\"(\n#endif /*)\";\n#include <assert.h>\n");
    assertEquals(
        "string cmath vector",
        prefix(
            "#include \"list.h\"\n#include \"more.h\"\n#include \"k.h\"\n#include <assert.h>\n"));
  }

  @Test
  public void includesOfAHeaderThatMayBeSkippedStayInsideIt() throws IOException {
    write("src/a.h", "#ifndef SAME_H\n#define SAME_H\n#endif\n");
    write("src/b.h", "#ifndef SAME_H\n#define SAME_H\n#include <vector>\n#endif\n");
    write("src/setting.h", "#ifndef FAST\n#define FAST\n#include <vector>\n#endif\n");
    assertEquals("vector", prefix("#include \"b.h\"\n"));
    assertEquals("", prefix("#include \"a.h\"\n#include \"b.h\"\n"));
    assertEquals("vector", prefix("#include \"setting.h\"\n"));
    flags = List.of("-DSAME_H");
    assertEquals("", prefix("#include \"b.h\"\n"));
  }

  @Test
  public void conditionsAreFollowedAndTheirMacrosRemembered() throws IOException {
    String text =
        """
        #include <string>
        #if defined(_WIN32) || defined USE_HIP && 1
        #if X > 1
        int code;
        #else
        #include <assert.h>
        #endif
        #elif !defined(SMALL)
        #define SIZE 4
        #include <vector>
        #else
        #include <cmath>
        #endif
        """;
    assertEquals("string vector", prefix(text));
    assertEquals(Set.of(), found.assumedBy(List.of("string")));
    assertEquals(Set.of("USE_HIP", "SMALL", "SIZE"), found.assumedBy(List.of("vector")));
    assertEquals(List.of("string", "vector"), found.sorted(Comparator.reverseOrder()));
    flags = List.of("-D", "SMALL=0");
    assertEquals("string cmath", prefix(text));
    flags = List.of("-D", "SMALL=0", "-U", "SMALL", "-DUSE_HIP");
    assertEquals("string", prefix(text));
  }

  @Test
  public void cycleEndsTheLead() throws IOException {
    write("src/loop.h", "#include <string>\n#include \"loop.h\"\n#include <vector>\n");
    assertEquals("string", prefix("#include \"loop.h\"\n"));
  }

  @Test
  public void leadPassesTheGroupsAlias() throws IOException {
    assertEquals(
        "cooperative_groups.h vector",
        prefix(
            "#include <cooperative_groups.h>\n"
                + "namespace cg = cooperative_groups;\n"
                + "#include <vector>\n"));
  }

  @Test
  public void everyLineEndAndSpliceCounts() throws IOException {
    for (String text :
        List.of(
            "// one\r#define A\r",
            "#define B \\\r1\r#define A\r",
            "/\\\n* *\\ \n/ #def\\\r\nine A\n",
            "#if 0\nu8'\"' /*\n#else\n*/ 1'0 '\"' xR\"(\n#endif\n#define A\n")) {
      assertEquals(text, "vector", prefix(text + "#include <vector>\n"));
      assertTrue(text, found.assumedBy(List.of("vector")).contains("A"));
    }
  }

  @Test
  public void textThatACompilerMayReadOtherwiseEndsTheLeadEvenWhereItIsSkipped()
      throws IOException {
    for (String doubt :
        List.of(
            "%:else",
            "??=else",
            "// ??/",
            "#iffy",
            "#elsewhere",
            "\0",
            "a \\\n\r",
            "R\"()\\\n\"",
            "R\"a b(",
            "#include <a/*b>",
            "#define A R\"(\n)\"")) {
      assertEquals(
          doubt,
          "string",
          prefix("#include <string>\n#if 0\n" + doubt + "\n#endif\n#include <vector>\n"));
    }
    assertEquals("", prefix("#define größe\n#ifdef gr\n#include <vector>\n#endif\n"));
  }

  @Test
  public void guardsAndGivenMacrosAreAssumptionsThatTheToolchainMustBearOut() throws IOException {
    String text =
        "#ifdef FAST\n#ifndef _OWN_H\n#define _OWN_H\n#include <vector>\n#endif\n#endif\n";
    flags = List.of("-DFAST");
    assertEquals("vector", prefix(text));
    Set<String> assumed = found.assumedBy(List.of("vector"));
    assertEquals(Set.of("_OWN_H", "#undef FAST"), assumed);
    assertTrue(MacroTracker.contradicts("#define _OWN_H 1", assumed));
    assertTrue(MacroTracker.contradicts("#undef FAST", assumed));
    assertFalse(MacroTracker.contradicts("#define FAST 1", assumed));
    flags = List.of("-DFAST", "-D_OWN_H", "-D_WIN32");
    assertEquals("string", prefix(text + "#ifdef _WIN32\n#include <string>\n#endif\n"));
  }
}
