package io.fatbin.cuda.toolchain.clang;

import static io.fatbin.cuda.testkit.Checks.assertContains;

import io.fatbin.cuda.support.EnumNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;

/** The manual shows the table that the plugin works from. */
public class NvccDifferenceTest {
  @Test
  public void manualHasTheTable() throws IOException {
    StringBuilder table = new StringBuilder("|---|---|---|---|\n");
    for (NvccDifference row : NvccDifference.TABLE) {
      String builder =
          switch (row.handling()) {
            case NVCC -> "nvcc";
            case NVCC_IF_AUTO -> "nvcc, unless clang is asked for";
            case EQUIVALENT -> "clang";
          };
      table.append(
          "| %s | `%s` | %s | %s |\n"
              .formatted(
                  EnumNames.of(row.kind()),
                  String.join("`, `", row.each()),
                  builder,
                  row.reason()));
    }
    assertContains(Files.readString(Path.of("docs/nvcc.md")), table + "\n");
  }
}
