package io.fatbin.cuda.driver.flags;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The files behind flags. */
public class FlagFilesTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  @Test
  public void filesThatResponseFilesNameAreInputsToo() throws IOException {
    Path root = temporary.getRoot().toPath();
    Disk.write(root.resolve("outer"), "-O2\n@inner @outer");
    Disk.write(root.resolve("inner"), "'-fprofile-use=my data' -Wl,@linker");
    Disk.write(root.resolve("linker"), "--version-script=a\\ map");
    Disk.write(root.resolve("my data"), "");
    Disk.write(root.resolve("a map"), "");
    assertEquals(
        "[a map, inner, linker, my data, outer]",
        new TreeSet<>(FlagFiles.namedBy(List.of("@outer", "@missing"), root)).toString());
  }
}
