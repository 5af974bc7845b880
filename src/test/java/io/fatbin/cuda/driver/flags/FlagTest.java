package io.fatbin.cuda.driver.flags;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Requests;
import java.util.List;
import org.junit.Test;

/** How a command line falls into flags and their values. */
public class FlagTest {
  private static final List<String> LINE =
      Requests.words("-DA=1 -U B -Ia -O2 -isystem b -Xclang -DC -include c.h -L lib");

  @Test
  public void valueMayBeJoinedOrApartAndAForwardedOneIsNoFlag() {
    assertEquals(List.of("A=1", "B"), Flag.values(LINE, Flag.Kind.MACRO));
    assertEquals(List.of("a", "b"), Flag.values(LINE, Flag.Kind.HEADER_FOLDER));
    assertEquals(List.of("lib"), Flag.values(LINE, Flag.Kind.LIBRARY_FOLDER));
  }

  @Test
  public void filterKeepsOrDropsAFlagWithItsValue() {
    assertEquals(
        Requests.words("-O2 -Xclang -DC -L lib"),
        Flag.filter(LINE, flag -> !flag.isForPreprocessor()));
  }

  @Test
  public void lastFlagMayLackItsValue() {
    assertEquals(
        List.of(new Flag(Flag.Kind.OTHER, "-I", "", List.of("-I"))), Flag.parse(List.of("-I")));
  }
}
