package io.fatbin.cuda.driver.device;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

/** IR that clang has written in another order comes out the same. */
public class GlobalOrderTest {
  private static final String SORTED =
      """
      target triple = "nvptx64"

      @.str.0 = private constant [6 x i8] c"@.str\\00"
      @.str.1 = private constant [7 x i8] c"second\\00"
      @_ZL1a = internal addrspace(1) externally_initialized global ptr @.str.0
      @_ZL1b = internal addrspace(1) externally_initialized global ptr @.str.1
      @llvm.compiler.used = appending global [2 x ptr] [ptr @_ZL1a, ptr @_ZL1b], section "llvm.metadata"

      ; first
      declare void @f(ptr)

      ; second
      define void @g() {
        call void @f(ptr @.str.1)
      }
      define void @h() {
        ret void
      }

      attributes #0 = { nounwind }
      """;

  private static final String SHUFFLED =
      """
      target triple = "nvptx64"

      @.str = private constant [7 x i8] c"second\\00"
      @_ZL1b = internal addrspace(1) externally_initialized global ptr @.str
      @.str.1 = private constant [6 x i8] c"@.str\\00"
      @_ZL1a = internal addrspace(1) externally_initialized global ptr @.str.1
      @llvm.compiler.used = appending global [2 x ptr] [ptr @_ZL1b, ptr @_ZL1a], section "llvm.metadata"

      ; first
      define void @h() {
        ret void
      }

      ; second
      define void @g() {
        call void @f(ptr @.str)
      }
      declare void @f(ptr)

      attributes #0 = { nounwind }
      """;

  @Test
  public void variablesStringsAndFunctionsAreSorted() {
    assertEquals(SORTED, GlobalOrder.reproducible(SHUFFLED, 22));
    assertEquals(SORTED, GlobalOrder.reproducible(SORTED, 22));
  }

  @Test
  public void clangThatKeepsItsOwnOrderIsLeftAlone() {
    assertEquals(SHUFFLED, GlobalOrder.reproducible(SHUFFLED, 23));
  }
}
