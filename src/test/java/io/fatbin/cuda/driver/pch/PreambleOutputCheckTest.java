package io.fatbin.cuda.driver.pch;

import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

/** Which outputs of a compile with a preamble are trusted. */
public class PreambleOutputCheckTest {
  /** The end of a mangled template that returns {@code enable_if<is_x<T>::value>::type}. */
  private static final String ENABLE_IF = "IiENSt9enable_ifIXsr4is_xIT_EE5valueEvE4typeEv";

  private static boolean accepts(String code, boolean host, boolean pinned) {
    return PreambleOutputCheck.doubt(code, host, pinned).isEmpty();
  }

  private static boolean onDevice(String code) {
    return accepts("\n" + code, false, true);
  }

  @Test
  public void nameWithAnExpressionPassesOnlyForTheToolchainsPinnedHostCode() {
    assertTrue(accepts("_Z4fillIiEvPT_", true, false));
    assertTrue(accepts("_ZSt4swap" + ENABLE_IF, true, true));
    assertFalse(accepts("_ZSt4swap" + ENABLE_IF, true, false));
    assertFalse(accepts("_Z4fill" + ENABLE_IF, true, true));
    assertFalse(accepts("_ZN3cub16__device_stub__k" + ENABLE_IF, true, true));
    assertFalse(onDevice("_ZSt4swap" + ENABLE_IF));
  }

  @Test
  public void deviceCodeMayNeedTheDriverAndOtherSourcesButNotTheHostsLibrary() {
    assertTrue(onDevice(".extern .func (.param .b32 func_retval0) vprintf"));
    assertTrue(onDevice(".extern .func _Z6helperv"));
    assertFalse(onDevice(".extern .func (.param .b64 func_retval0) strlen"));
    assertFalse(onDevice(".extern .func _ZSt9terminatev"));
    assertFalse(onDevice("declare void @_ZSt9terminatev()"));
    assertFalse(onDevice("%1 = alloca x86_fp80"));
    assertTrue(accepts("\ndeclare void @_ZSt9terminatev()", true, false));
  }

  @Test
  public void pureVirtualFunctionIsDistrustedOnlyForAmd() {
    assertTrue(onDevice("nvptx64 __cxa_pure_virtual"));
    assertFalse(onDevice("amdgcn __cxa_pure_virtual"));
  }
}
