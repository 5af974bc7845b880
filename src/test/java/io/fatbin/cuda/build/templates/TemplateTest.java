package io.fatbin.cuda.build.templates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Checks;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Templates come out as from CMake itself. */
public class TemplateTest {
  private static final Map<String, String> VALUES =
      Map.of(
          "A",
          "a \\ $1 @B@ ${B}",
          "B",
          "\u00e9",
          "ON1",
          "yes",
          "OFF1",
          "Off",
          "OFF2",
          "x-NOTFOUND",
          "OFF3",
          "",
          "ZERO",
          "0",
          "ZEROS",
          "00");
  private static final List<String> PIECES =
      List.of(
          "@A@",
          "${B}",
          "@ A@ ",
          "a@b.c ",
          "\\n",
          "\"",
          "\n",
          "\r\n",
          "$ ",
          "\n#cmakedefine ON1 @B@",
          "\n#cmakedefine UNSET @UNSET@\n",
          "\n  #  cmakedefine\tOFF1 ",
          "\n#cmakedefine OFF2 ",
          "\n#cmakedefine OFF3 ",
          "\n#cmakedefine ZEROS ",
          "\n# cmakedefine01 ON1\n",
          "\n#cmakedefine01 ZERO\n",
          "\n#cmakedefine01 UNSET // x\n");

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();
  private final Template template =
      new Template("t.in", name -> Optional.ofNullable(VALUES.get(name)));

  @Test
  public void randomTextIsFilledAsByCMake() throws IOException {
    Random random = new Random(16);
    StringBuilder text = new StringBuilder("\ufeff");
    random.ints(2000, 0, PIECES.size()).forEach(index -> text.append(PIECES.get(index)));
    StringBuilder script = new StringBuilder("cmake_minimum_required(VERSION 3.16)\n");
    VALUES.forEach((name, value) -> script.append("set(" + name + " [=[" + value + "]=])\n"));
    Path folder = temporary.getRoot().toPath();
    Disk.write(folder.resolve("t.in"), text.toString());
    Disk.write(folder.resolve("fill.cmake"), script + "configure_file(t.in t)\n");
    Tools.run(folder, Tools.cmake(), "-P", "fill.cmake");
    assertEquals(
        Files.readString(folder.resolve("t")),
        new String(template.fill(text.toString().getBytes(UTF_8)), UTF_8));
  }

  @Test
  public void undefinedVariableIsNamedWithItsLine() {
    Checks.assertRefused(
        () -> template.fill("\nint x = @SIZE@;".getBytes(UTF_8)),
        "t.in:2: @SIZE@ is not defined",
        "<SIZE>");
  }
}
