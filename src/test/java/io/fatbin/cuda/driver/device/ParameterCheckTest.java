package io.fatbin.cuda.driver.device;

import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.List;
import org.junit.Test;

/** Which kernels need the sizes of their parameters compared. */
public class ParameterCheckTest {
  private static boolean takesStructs(String kernel) {
    return ParameterCheck.takesStructs(
        ".visible .entry %1$s(\n\t.param .align 16 .b8 %1$s_param_0[16]\n)".formatted(kernel));
  }

  @Test
  public void toolkitsVectorsNeedNoCheck() {
    assertFalse(takesStructs("_Z1k6float4"));
    assertFalse(takesStructs("_ZL7project4int4PKfS_4dim37double2y"));
  }

  @Test
  public void anyOtherStructOrUnknownSignatureDoes() {
    for (String kernel :
        List.of(
            "k",
            "_Z99k",
            "_Z1k6float45Other",
            "_Z1k7float4x",
            "_Z1k5my_i4",
            "_Z1kN2my6float4E",
            "_Z1kI5OtherEvT_",
            "_ZN2my1kE6float4")) {
      assertTrue(kernel, takesStructs(kernel));
    }
  }
}
