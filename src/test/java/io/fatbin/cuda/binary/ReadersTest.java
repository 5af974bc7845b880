package io.fatbin.cuda.binary;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Garble;
import io.fatbin.cuda.testkit.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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
    section.write(
        OffloadImage.of(
                Offload.CUDA,
                GpuArch.parse("sm_80").orElseThrow(),
                Map.of(),
                bytes(new byte[] {1, 2, 3}))
            .encode());
    section.write(
        OffloadImage.of(
                Offload.CUDA, GpuArch.parse("sm_120a").orElseThrow(), Map.of(), bytes(new byte[9]))
            .encode());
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

  @Test(timeout = 60_000)
  public void damagedFilesAreReadOrRefusedByName() throws IOException {
    assertRefusesSome(
        Files.readAllBytes(folder.resolve("lib.a")),
        content -> {
          for (Bytes member : Archive.members(bytes(content), folder)) {
            DeviceNames.registeredBy(new Elf(member));
          }
        });
    assertRefusesSome(
        OffloadImage.of(
                Offload.CUDA, GpuArch.parse("sm_80").orElseThrow(), Map.of(), bytes(new byte[40]))
            .encode(),
        content -> OffloadImage.parse(bytes(content)));
    Tools.run(
        folder,
        "gcc",
        "-shared",
        "-fPIC",
        "-Wl,-rpath,/a:$ORIGIN,-z,noseparate-code",
        "a.c",
        "-o",
        "liba.so");
    assertRefusesSome(
        Files.readAllBytes(folder.resolve("liba.so")),
        content -> {
          Dynamic.of(new Elf(bytes(content)));
          RunPathPatcher.retain(new Elf(bytes(content)), "$ORIGIN"::equals);
        });
  }

  @Test(timeout = 60_000)
  public void fatbinsOfNvcc() throws IOException {
    Disk.write(folder.resolve("k.cu"), "__global__ void k() {}");
    Tools.run(
        folder,
        Tools.nvcc(),
        "-fatbin",
        "-rdc=true",
        "-gencode=arch=compute_80,code=sm_80",
        "-gencode=arch=compute_90,code=compute_90",
        "k.cu");
    byte[] fatbin = Files.readAllBytes(folder.resolve("k.fatbin"));
    assertEquals(
        Set.of("sm_80 true", "sm_90 false"),
        Fatbin.images(bytes(fatbin)).stream()
            .map(image -> image.arch() + " " + image.cubin())
            .collect(Collectors.toSet()));
    assertRefusesSome(fatbin, content -> Fatbin.images(bytes(content)));
  }

  private static void assertRefusesSome(byte[] sample, Garble.Parser parser) throws IOException {
    int refused = Garble.refusals(sample, 3000, parser, "sample");
    assertTrue(refused + " were refused", refused > 500);
  }
}
