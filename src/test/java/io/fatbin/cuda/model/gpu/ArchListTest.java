package io.fatbin.cuda.model.gpu;

import static io.fatbin.cuda.testkit.Checks.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.testkit.Garble;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.Test;

/** The spellings of gpuArchs. */
public class ArchListTest {
  private static String read(String text) {
    return Lists.join(ArchList.parse(text).targets());
  }

  @Test
  public void everySpellingOfAnArch() {
    for (String text :
        List.of(
            "sm_80",
            "80",
            "8.0",
            "8.0+PTX",
            "SM_80",
            " sm80,\r\n",
            "\"80\"",
            "80-real;compute_80")) {
      assertEquals(text, "sm_80", read(text));
    }
    assertEquals(
        "sm_75-real, compute_86, compute_89, sm_90a, sm_100f, sm_120",
        read("12.0 100F;9.0a,89-virtual compute_86 75-real"));
  }

  @Test
  public void keywords() {
    assertEquals(
        List.of(ArchList.Keyword.ALL_MAJOR, ArchList.Keyword.NATIVE),
        ArchList.parse("Native, ALL-major").keywords());
  }

  @Test
  public void orderRepeatsAndSeparatorsDoNotMatter() {
    Random random = new Random(1);
    List<String> words =
        new ArrayList<>(
            List.of("75-real", "8.0", "sm_80", "compute_90", "90a", "120-real", "120-virtual"));
    for (int i = 0; i < 200; i++) {
      words.add(words.get(random.nextInt(words.size())));
      Collections.shuffle(words, random);
      String text = String.join(List.of(",", ";", " ", ", ", "\n\t").get(random.nextInt(5)), words);
      assertEquals(text, "sm_75-real, sm_80, compute_90, sm_90a, sm_120", read(text));
      assertEquals(read(text), read(read(text)));
    }
  }

  @Test(timeout = 30_000)
  public void garbledListsAreReadOrRefusedByName() throws IOException {
    byte[] list = "75-real;8.0+PTX,sm_90a 12.0 compute_86 all".getBytes(UTF_8);
    assertTrue(
        Garble.refusals(
                list, 3000, text -> ArchList.parse(new String(text, UTF_8)), "gpuArchs cannot be")
            > 1000);
  }

  @Test
  public void typosAreRefusedByName() {
    for (String word :
        List.of("sm_8O", "8", "80b", "compute_80-real", "gfx9", "99999999999", "80+", "-real")) {
      assertRefused(() -> ArchList.parse("75," + word), "gpuArchs cannot be '" + word + "'");
    }
  }
}
