package io.fatbin.cuda.driver.arch;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.List;
import org.junit.Test;

/** Which archs a text can tell apart. */
public class ArchTestsTest {
  private static String boundaries(String text) {
    return ArchTests.boundaries(text).toString();
  }

  @Test
  public void askingForTheSideTellsNoArchsApart() {
    assertEquals(
        "{}",
        boundaries(
            """
            #ifdef __CUDA_ARCH__ // __CUDA_ARCH__
            #elif !defined (__CUDA_ARCH__) || __CUDA_ARCH__ && X
            #endif /* __CUDA_ARCH__ */
            #if __CUDA_ARCH__
            int list[] = {__CUDA_ARCH_LIST__};
            NV_IF_TARGET(NV_IS_DEVICE, (f();))
            """));
  }

  @Test
  public void comparisonDividesWhereItsResultChanges() {
    assertEquals("{800}", boundaries("#if __CUDA_ARCH__ >= 800"));
    assertEquals("{800}", boundaries("if constexpr (__CUDA_ARCH__<800) {}"));
    assertEquals("{801}", boundaries("#if A && (__CUDA_ARCH__ > 800)"));
    assertEquals("{801}", boundaries("#if __CUDA_\\\r\nARCH__ <= 800 || __CUDA_ARCH__\r\n"));
    assertEquals("{860, 861}", boundaries("#elif __CUDA_ARCH__ != 860"));
    assertEquals("{900, 1200, 1201}", boundaries("F(NV_PROVIDES_SM_90, NV_IS_EXACTLY_SM_120)"));
  }

  @Test
  public void projectsComparisonThatAMacroCouldTakeTellsAllArchsApart() {
    for (String text :
        List.of(
            "CHECK(__CUDA_ARCH__ >= 700);",
            "#define AMPERE (__CUDA_ARCH__ >= 800)",
            "#if TWICE(__CUDA_ARCH__ >= 1600)",
            "CHECK (a, { f(\")\", ')');\n#if A\n#endif\nif (__CUDA_ARCH__ >= 700) g(); });",
            "PICK(x)((__CUDA_ARCH__ >= 700));",
            "CHECK(R\"(\")(\")\", (__CUDA_ARCH__ >= 700));",
            "OPEN, (__CUDA_ARCH__ >= 700));")) {
      assertEquals(text, ArchTests.everyBoundary(), ArchTests.boundariesInProject(text));
    }
    String usual =
        "#if (defined (__CUDA_ARCH__) && (__CUDA_ARCH__ >= 800))\n# elif(__CUDA_ARCH__ < 900)";
    assertEquals("{800, 900}", ArchTests.boundariesInProject(usual).toString());
  }

  @Test
  public void projectsComparisonInPlainCodeDivides() {
    String code =
        "enum { N = ((__CUDA_ARCH__ >= 200) ? 32 : f(1'6)) };\n"
            + "void g(char c = '(') { if constexpr (__CUDA_ARCH__ < 900) h(); }";
    assertEquals("{200, 900}", ArchTests.boundariesInProject(code).toString());
  }

  @Test
  public void anyOtherUseTellsAllArchsApart() {
    for (String text :
        List.of(
            "int arch = __CUDA_ARCH__;",
            "#if __CUDA_MINIMUM_ARCH__ >= 900",
            "#if __CUDA_ARCH__ >= AMPERE",
            "#if __CUDA_ARCH__ >= 700 + 200",
            "#if 100 + __CUDA_ARCH__ >= 900",
            "#if __CUDA_ARCH__ >= 0x320",
            "#define ARCH (__CUDA_ARCH__)",
            "#define HAS(n) NV_PROVIDES_SM_##n",
            "char c = '\"'; int arch = __CUDA_ARCH__; // \"",
            "#if __has_builtin( __nvvm_redux_sync_add)",
            "int a = __CUDA_\\\nARCH__;")) {
      assertEquals(text, ArchTests.everyBoundary(), ArchTests.boundaries(text));
    }
  }

  @Test
  public void onlyAnAtomicAddOfVectorsIsArchSpecific() {
    assertTrue(ArchTests.usesArchSpecificCode("call @_ZL9atomicAddP6float2S_("));
    assertTrue(ArchTests.usesArchSpecificCode("void atomicAdd_block(float4 *p);"));
    assertFalse(ArchTests.usesArchSpecificCode("call @_Z13own_atomicAddP6float4S_("));
    assertFalse(ArchTests.usesArchSpecificCode("call @_ZL9atomicAddPff("));
  }
}
