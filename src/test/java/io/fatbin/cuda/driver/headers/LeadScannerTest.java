package io.fatbin.cuda.driver.headers;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Which headers may be included ahead of a source. */
public class LeadScannerTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private Path root;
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

  private String lead(String text) throws IOException {
    write("src/k.cu", text);
    SearchPath search =
        SearchPath.of(List.of("-I", "src", "-internal-isystem", root + "/system"), List.of());
    return new LeadScanner(new SourceTexts(root), search, flags, true)
        .leadOf(Path.of("src/k.cu")).stream()
            .map(header -> header.name().replace(root + "/src/", ""))
            .collect(Collectors.joining(" "));
  }

  @Test
  public void commentsAndLineEndingsDoNotMatter() throws IOException {
    assertEquals(
        "string vector",
        lead(
            "\uFEFF/* #include <x>\r\n"
                + "*/ // more \\\r\n"
                + " int a;\r\n"
                + "  # include <string> // why\r\n"
                + "#include <cmath>\r\n"
                + "#inc\\\r\n"
                + "lude\"vector\""));
  }

  @Test
  public void anythingThatCouldMatterEndsTheLead() throws IOException {
    write("src/unguarded.h", "int x;\n");
    write("src/half.h", "#ifndef HALF_H\n#define HALF_H\n#else\nint again;\n#endif\n");
    write("src/tail.h", "#ifndef TAIL_H\n#define TAIL_H\n#endif\n#undef X\n");
    write("src/computed.h", "#pragma once\n#include NAME\n");
    write("src/quiet.h", "#pragma once\n#define NDEBUG\n");
    for (String obstacle :
        List.of(
            "#define X",
            "#undef X",
            "#pragma pack(1)",
            "#if 1",
            "int x;",
            "using namespace std;",
            "extern \"C\" {",
            "#include NAME",
            "#include <missing>",
            "#include <GL/gl.h>",
            "#line 7",
            "#include \"unguarded.h\"",
            "#include \"half.h\"",
            "#include \"tail.h\"",
            "#include \"computed.h\"",
            "#include \"quiet.h\"",
            "namespace cg = cooperative_groups;")) {
      assertEquals(
          obstacle, "string", lead("#include <string>\n" + obstacle + "\n#include <vector>\n"));
    }
  }

  @Test
  public void leadGoesThroughGuardedHeaders() throws IOException {
    write(
        "src/common.h",
        "#pragma once\n#include <string>\nauto s = R\"(\n#endif /*)\";\n#include <assert.h>\n");
    write(
        "src/k.h",
        "#if !defined(K_H)\n"
            + "#define K_H 1\n"
            + "#include \"common.h\"\n"
            + "void f(char c = '\"');\n"
            + "#endif // K_H\n");
    assertEquals(
        "string common.h k.h vector",
        lead("#include \"k.h\"\n#include \"common.h\"\n#include <vector>\n"));
  }

  @Test
  public void leadGoesIntoAHeaderWithoutAGuardButNeverTakesIt() throws IOException {
    write("src/list.h", "#include <string>\n");
    write("src/k.h", "#include <vector>\nvoid f();\n");
    assertEquals(
        "string vector", lead("#include \"list.h\"\n#include \"k.h\"\n#include <assert.h>\n"));
  }

  @Test
  public void includesOfAHeaderThatMayBeSkippedStayInsideIt() throws IOException {
    write("src/a.h", "#ifndef SAME_H\n#define SAME_H\n#endif\n");
    write("src/b.h", "#ifndef SAME_H\n#define SAME_H\n#include <vector>\n#endif\n");
    write("src/setting.h", "#ifndef FAST\n#define FAST\n#include <vector>\n#endif\n");
    assertEquals("a.h b.h", lead("#include \"a.h\"\n#include \"b.h\"\n"));
    assertEquals("setting.h", lead("#include \"setting.h\"\n"));
    flags = List.of("-DSAME_H");
    assertEquals("b.h", lead("#include \"b.h\"\n"));
  }

  @Test
  public void headerThatLooksBackAtItsIncluderIsNotTakenAlone() throws IOException {
    write("src/outer.h", "#ifndef OUTER_H\n#define OUTER_H\n#include \"inner.h\"\n#endif\n");
    for (String inner : List.of("#include \"outer.h\"", "#ifdef OUTER_H\n#endif")) {
      write("src/inner.h", "#pragma once\n" + inner + "\n");
      assertEquals("outer.h", lead("#include \"outer.h\"\n"));
    }
  }

  @Test
  public void onlyTheToolchainsHeadersPassTheGroupsAlias() throws IOException {
    write("src/helper.h", "#pragma once\n#include <string>\nvoid f(cg::thread_block);\n");
    assertEquals(
        "cooperative_groups.h string",
        lead(
            "#include <cooperative_groups.h>\n"
                + "namespace cg = cooperative_groups;\n"
                + "#include \"helper.h\"\n"
                + "#include <vector>\n"));
  }

  @Test
  public void forcedHeaderLeavesNoLead() throws IOException {
    flags = List.of("-include", "config.h");
    assertEquals("", lead("#include <string>\n"));
  }
}
