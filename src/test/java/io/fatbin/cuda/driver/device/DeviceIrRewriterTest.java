package io.fatbin.cuda.driver.device;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import java.util.List;
import org.junit.Test;

/** How device IR is made to mean what the source means to nvcc. */
public class DeviceIrRewriterTest {
  private static String rewrite(int clang, String ir, String... frontEnd) {
    return DeviceIrRewriter.postProcessor(clang, List.of(frontEnd))
        .change()
        .apply(ir)
        .stripTrailing();
  }

  @Test
  public void sharedArrayIsAlignedForVectorsWhereThatWastesNothing() {
    String dynamic = "@s = external addrspace(3) global [0 x float], align ";
    String even = "@s = internal addrspace(3) global [2 x [6 x float]] undef, align ";
    String odd = "@s = internal addrspace(3) global [6 x float] undef, align 4";
    assertEquals(dynamic + 16, rewrite(22, dynamic + 4));
    assertEquals(even + 16, rewrite(22, even + 4));
    assertEquals(even + 32, rewrite(22, even + 32));
    assertEquals(odd, rewrite(22, odd));
  }

  @Test
  public void staticVariableCanBeSetByItsPlainNameExceptUnderRdc() {
    String ir =
        "@_ZL4gain = internal addrspace(1) global i32 0, align 4\n@p = global ptr @_ZL4gain";
    assertEquals(
        "@gain = addrspace(1) externally_initialized global i32 0, align 4\n@p = global ptr @gain",
        rewrite(22, ir));
    assertEquals(ir, rewrite(22, ir, "-fgpu-rdc"));
  }

  @Test
  public void inlinePtxThatReadsMemoryOrAClockIsNotPure() {
    String call = "  %%1 = call i32 asm \"%s\", \"=r,l\"(i64 %%0) #3";
    assertContains(rewrite(22, call.formatted("ld.u32 $0, [$1];")), "\"=r,l,~{memory}\"");
    assertContains(rewrite(22, call.formatted("mov.u32 $0, %clock;")), "asm sideeffect");
    String pure = call.formatted("popc.b64 $0, $1;");
    assertEquals(pure, rewrite(22, pure));
  }

  @Test
  public void conversionTowardZeroIsSpelledOutForClang19Alone() {
    String call = "  %1 = call float @llvm.nvvm.ull2f.rz(i64 %0)";
    assertContains(rewrite(19, call), "asm \"cvt.rz.f32.u64 $0, $1;\", \"=f,l\"(i64 %0)");
    assertEquals(call, rewrite(20, call));
  }
}
