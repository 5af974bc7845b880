package io.fatbin.cuda.driver.includes;

import static org.junit.Assert.assertEquals;

import java.util.List;
import org.junit.Test;

/** Which brackets are closed up. */
public class SpacedLaunchesTest {
  @Test
  public void blanksMoveBehindTheBrackets() {
    assertEquals("k <<< 1, n >> 1>>> ();", SpacedLaunches.closedUp("k << <1, n >> 1>> >();"));
    assertEquals("k<<<1'000, '\"'>>>\t ();", SpacedLaunches.closedUp("k<<<1'000, '\"'>>\t >();"));
    assertEquals(
        "#error don't\r\nk <<< 1, 1>>>();",
        SpacedLaunches.closedUp("#error don't\r\nk << <1, 1>>>();"));
  }

  @Test
  public void otherBracketsStay() {
    for (String text :
        List.of(
            "friend S &operator<< <T>(S &, A<B<C<T>> >);",
            "s = \"\\\"<< <\" \"a\\\n<< <\";",
            "s = u8R\"x(\")\n<< <)x\";",
            "/* << <\n>> > */ // \\\n << <",
            "c = '\"'; s = \"<< <\"; n = 1'0; s = \"' << <\";",
            "s = \"" + "<< <".repeat(100_000) + "\";")) {
      assertEquals(text, SpacedLaunches.closedUp(text));
    }
  }
}
