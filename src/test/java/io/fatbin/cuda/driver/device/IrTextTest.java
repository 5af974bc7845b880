package io.fatbin.cuda.driver.device;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.binary.OffloadImage;
import java.util.Map;
import org.junit.Test;

/** What is read from LLVM IR, and what is mended in it. */
public class IrTextTest {
  @Test
  public void symbolsLeaveOutLocalNamesAndIntrinsics() {
    String ir =
        """
        @own = addrspace(1) global i32 0
        @other = external addrspace(1) global i32
        @.str = private unnamed_addr constant [1 x i8] zeroinitializer
        @llvm.used = appending global [1 x ptr] [ptr @own]
        define dso_local void @kernel() {
        define internal void @local() {
        declare i32 @helper(i32)
        declare void @llvm.trap()
        """;
    assertEquals(
        Map.of(OffloadImage.DEFINED, "own kernel", OffloadImage.NEEDED, "other helper"),
        IrText.symbols(ir));
  }

  @Test
  public void regionLosesItsInodeAndTheStringOfItsNameKeepsATrueLength() {
    String ir =
        """
        @name = constant [%d x i8] c"__omp_offloading_%s_main_l3\\00"
        @.__omp_offloading_%2$s_main_l3.region_id = weak constant i8 0
        """;
    String stable = IrText.withStableRegions(ir.formatted(34, "801_a1b2"), "id");
    assertEquals(ir.formatted(28, "id"), stable);
    assertEquals(1, IrText.regions(stable));
    assertEquals(0, IrText.kernels(stable));
  }

  @Test
  public void usesOfARenamedVariableFollowItAndItsOldDeclarationGoes() {
    String ir = "@n.static.1f = global i32 0\n%s  store ptr %s, ptr @next\n";
    assertEquals(
        ir.formatted("", "@n.static.1f"),
        IrText.withRenamedVariables(ir.formatted("@n = external global i32\n", "@n")));
    String unrelated = ir.formatted("@n = global i32 1\n", "@n");
    assertEquals(unrelated, IrText.withRenamedVariables(unrelated));
  }

  @Test
  public void inlineAssemblyLosesItsOffsetAndKeepsOtherMetadata() {
    String call = "  call void asm \"\", \"\"()%s, !dbg !9\n";
    assertEquals(call.formatted(""), IrText.withoutOffsets(call.formatted(", !srcloc !7")));
  }
}
