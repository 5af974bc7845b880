package io.fatbin.cuda.driver.includes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.testkit.Garble;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.Test;

/** Make's escapes. */
public class DepfileTest {
  @Test
  public void anyNamesReadBack() {
    Random random = new Random(5);
    for (int i = 0; i < 300; i++) {
      List<String> names = new ArrayList<>();
      StringBuilder rule = new StringBuilder("other output\ndependencies:");
      for (int count = 1 + random.nextInt(5); count > 0; count--) {
        String name =
            random
                .ints(1 + random.nextInt(9), 0, 10)
                .mapToObj(at -> "ab/. #$:,é".substring(at, at + 1))
                .collect(Collectors.joining());
        names.add(name);
        rule.append(random.nextBoolean() ? " " : " \\\n  ")
            .append(name.replace(" ", "\\ ").replace("#", "\\#").replace("$", "$$"));
      }
      assertEquals(rule.toString(), names, Depfile.parse(rule + "\nmore output\n"));
    }
  }

  @Test(timeout = 30_000)
  public void garbledRulesGiveOnlyNamesThatArePaths() throws IOException {
    Garble.refusals(
        "dependencies: a\\ b.cu \\\n /usr/$$x.h\ndependencies: c\\#.h\n".getBytes(UTF_8),
        3000,
        text ->
            Depfile.parse(new String(text, ISO_8859_1))
                .forEach(name -> assertFalse(name, name.isEmpty() || name.contains("\0"))));
  }

  @Test
  public void textWithoutARuleListsNothing() {
    assertEquals(List.of(), Depfile.parse("clang: no such file\n"));
  }
}
