package io.fatbin.cuda.binary;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The readers of binary files, on what the real tools write and on damaged copies. */
public class ReadersTest {
  @ClassRule public static final TemporaryFolder TEMPORARY = new TemporaryFolder();

  private static final String LONG_NAME = "a-name-that-does-not-fit-the-header.o";
  private static Path folder;

  @BeforeClass
  public static void compile() throws IOException {
    folder = TEMPORARY.getRoot().toPath();
    Disk.write(
        folder.resolve("a.c"),
        "int absent(void); static int hidden; int present(void) { return absent() + hidden++; }\n");
    Tools.run(folder, "gcc", "-c", "a.c");
    Files.copy(folder.resolve("a.o"), folder.resolve(LONG_NAME));
    Tools.run(folder, "ar", "qcs", "lib.a", "a.o", LONG_NAME);
    Tools.run(folder, "ar", "qcsT", "thin.a", "a.o", LONG_NAME);
  }

  private static Bytes bytes(byte[] content) {
    return new Bytes("sample", ByteBuffer.wrap(content));
  }

  @Test
  public void symbolsOfEachMemberOfAnArchive() throws IOException {
    for (String archive : List.of("lib.a", "thin.a")) {
      List<Bytes> members = Archive.members(Bytes.of(folder.resolve(archive)), folder);
      assertEquals(2, members.size());
      assertContains(members.get(1).name(), LONG_NAME);
      assertEquals(
          List.of("present true", "absent false"),
          new Elf(members.get(1))
              .symbols().stream()
                  .filter(symbol -> !symbol.local())
                  .map(symbol -> symbol.name() + " " + symbol.defined())
                  .toList());
    }
  }

  @Test
  public void offloadPackagesReadBack() throws IOException {
    ByteArrayOutputStream section = new ByteArrayOutputStream();
    section.write(new OffloadImage("triple", "sm_80", bytes(new byte[] {1, 2, 3})).encode());
    section.write(new OffloadImage("triple", "sm_120a", bytes(new byte[9])).encode());
    List<OffloadImage> images = OffloadImage.parse(bytes(section.toByteArray()));
    assertEquals(List.of("sm_80", "sm_120a"), images.stream().map(OffloadImage::arch).toList());
    assertArrayEquals(new byte[] {1, 2, 3}, images.get(0).content().toArray());
  }

  @Test
  public void ptxHoldsWhatItDefinesAndNotWhatItDeclares() {
    String ptx =
        """
        .extern .global .align 4 .u32 elsewhere;
        .visible .global .align 16 .b8 table[32] = {1, 2};
        .const .align 4 .f32 local$1;
        .weak .entry _Z1kv()
        .visible .func notAKernel()
        """;
    assertEquals(
        Set.of("table", "local$1", "_Z1kv"), DeviceNames.heldBy(bytes(ptx.getBytes(UTF_8))));
  }

  @Test(timeout = 30_000)
  public void damagedFilesAreReadOrRefusedByName() throws IOException {
    Random random = new Random(3);
    byte[] archive = Files.readAllBytes(folder.resolve("lib.a"));
    byte[] offload = new OffloadImage("triple", "sm_80", bytes(new byte[40])).encode();
    int refused = 0;
    for (int i = 0; i < 4000; i++) {
      byte[] content = (i % 2 == 0 ? archive : offload).clone();
      for (int flips = 1 + random.nextInt(12); flips > 0; flips--) {
        content[random.nextInt(content.length)] = (byte) random.nextInt();
      }
      try {
        if (i % 2 == 0) {
          Archive.members(bytes(content), folder)
              .forEach(member -> DeviceNames.registeredBy(new Elf(member)));
        } else {
          OffloadImage.parse(bytes(content));
        }
      } catch (BuildException e) {
        assertContains(e.getMessage(), "sample", "is damaged");
        refused++;
      }
    }
    assertTrue(refused + " were refused", refused > 1000);
  }
}
