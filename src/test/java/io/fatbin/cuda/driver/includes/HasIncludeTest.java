package io.fatbin.cuda.driver.includes;

import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.engine.graph.DependencyParser;
import io.fatbin.cuda.testkit.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** A header that a condition asks for is watched, or the result is not kept. */
public class HasIncludeTest {
  private static final String STR = "#define STR_(x) #x\n#define STR(x) STR_(x)\n";

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private DependencyParser.Dependencies findings(String macros, String condition, String... flags)
      throws IOException {
    Path root = temporary.getRoot().toPath();
    Disk.write(root.resolve("include/macros.h"), macros);
    Disk.write(root.resolve("src/k.cu"), "#if 0\n#elif " + condition + "\n#endif\n");
    return new HeaderDependencies(
            HeaderSearchPath.of(List.of("-I", "include"), List.of()),
            new ScannedFiles(root),
            List.of(flags),
            false)
        .read("dependencies: src/k.cu include/macros.h\n", Set.of());
  }

  private void assertWatches(String path, String macros, String condition, String... flags)
      throws IOException {
    DependencyParser.Dependencies findings = findings(macros, condition, flags);
    assertTrue(condition, findings.repeatable());
    assertTrue(
        condition,
        findings.groups().stream()
            .anyMatch(group -> group.probedPaths().get().contains(Path.of(path))));
  }

  @Test
  public void nameIsFollowedThroughMacros() throws IOException {
    assertWatches("src/a@b.h", "", "defined(__has_include) && __has_include ( \"a@b.h\" )");
    assertWatches("src/c.h", "#define A B\n#define B \"c.h\"\n", "__has_include(A)");
    assertWatches("include/c=.h", "", "__has_include(A)", "-D", "A=<c=.h>");
    assertWatches("src/c.h", "#define HAVE __has_include(\"c.h\")\n", "HAVE && X > 1");
    assertWatches("src/c@.h", "#define ASK __has_include\n", "ASK(\"c@.h\")");
    assertWatches(
        "include/c@.h",
        STR
            + "#define __has_include(x) 0\n#define UNUSED(x) __has_include(STR(x))\n"
            + "#define HAS(x) __has_include(x)\n#define SINCE(v, x) (V >= v && HAS(x))\n",
        "SINCE(3, <c@.h>)");
  }

  @Test
  public void resultIsNotKeptIfMacrosPutTheNameTogether() throws IOException {
    for (List<String> each :
        List.of(
            List.of(STR, "__has_include(STR(CONFIG))"),
            List.of(STR + "#define NAME STR(CONFIG)\n", "__has_include_next(NAME)"),
            List.of(STR + "#define HAS(x) __has_include(x)\n", "HAS(STR(CONFIG))"),
            List.of(STR, "_CCCL_HAS_INCLUDE(STR(CONFIG))"),
            List.of("#define HAS(x) __has_include(#x)\n", "HAS(c.h)"),
            List.of("#define HAS(x) __has_include(<x.h>)\n", "HAS(c)"),
            List.of("#define DIR sub\n#define NAME <DIR/c.h>\n", "__has_include(NAME)"),
            List.of("#define CALL(f, x) f(#x)\n", "CALL(__has_include, c.h)"),
            List.of("", "__has_embed(\"c.bin\")"))) {
      assertFalse(each.toString(), findings(each.get(0), each.get(1)).repeatable());
    }
    assertFalse(findings("", "HAS(c.h)", "-DHAS(x)=__has_include(#x)").repeatable());
  }
}
