package io.fatbin.cuda.driver.device;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Label;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/** How clang's PTX is mended for ptxas. */
public class PtxRewriterTest {
  private static String mend(String ptx) {
    Command compile =
        new Command(
            new Label("compile", "k.cu", ""),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            List.of(),
            null,
            null,
            null);
    return PtxRewriter.after(compile).postProcessor().change().apply(ptx);
  }

  @Test
  public void sourceGetsARelativeNameWithoutQuotesAndAFixedTimeAndSize() {
    assertEquals(
        "\t.file\t1 \"./a\\042b.cu\", 1, 1\n", mend("\t.file\t1 \"/proc/self/cwd/a\\\"b.cu\"\n"));
  }

  @Test
  public void bytesThatAreNotAsciiAreReplaced() {
    assertEquals("// ??.cu\n", mend("// Ã©.cu\n"));
  }

  @Test
  public void usesOfARenamedVariableFollowItOnlyIfTheOldNameIsExternal() {
    String defined = ".visible .global .align 4 .u32 n__static__1f;\n";
    String use = "ld.global.u32 %r1, [n];\nld.global.u32 %r2, [next];\n";
    assertContains(
        mend(".extern .global .align 4 .u32 n;\n" + defined + use),
        defined,
        "[n__static__1f]",
        "[next]");
    assertEquals(defined + use, mend(defined + use));
  }

  @Test
  public void variablesOfOpenMpsRuntimeAreSorted() {
    String a = ".weak .global .align 4 .b8 __omp_rtl_a[4];\n";
    String b = ".weak .global .align 4 .b8 __omp_rtl_b[4];\n";
    assertEquals(a + b, mend(b + a));
  }
}
