package io.fatbin.cuda.artifact;

import static io.fatbin.cuda.testkit.Checks.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.model.BuildRecord;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Tools;
import io.fatbin.cuda.toolchain.Toolchain;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Reading other modules' artifacts. */
public class UnpackerTest {
  /** As release 0.1.0 wrote it. */
  private static final String FORMAT_1 =
      """
      {
        "format": 1,
        "platform": "%s",
        "binaries": [
          {
            "path": "lib/libold.a",
            "archs": [
              "sm_80",
              "sm_90-real"
            ],
            "toolkit": "%s",
            "compiler": "clang 22.1.8",
            "runtime": "static",
            "rdc": true,
            "libraries": [
              "cublas"
            ]
          }
        ]
      }
      """;

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private Path root() {
    return temporary.getRoot().toPath();
  }

  private Path zip(String record, String... names) throws IOException {
    List<ArtifactEntry> entries =
        new ArrayList<>(List.of(ArtifactEntry.ofText(BuildRecord.PATH, record)));
    Stream.of(names).forEach(name -> entries.add(ArtifactEntry.ofText(name, name)));
    Path zip = root().resolve("a.zip");
    Files.deleteIfExists(zip);
    UnixZip.write(zip, entries);
    return zip;
  }

  private Dependency unpack(Path zip) throws IOException {
    return Unpacker.unpack(
        new Project("g:app", root().resolve("app"), Path.of("target")), "g:old:1", "old", zip);
  }

  @Test
  public void formatOneOpensWhole() throws IOException {
    String text = FORMAT_1.formatted("linux-x86_64", "13.0");
    Dependency old = unpack(zip(text, "lib/libold.a", "include/gone.h"));
    assertEquals(text, old.record().text());
    assertEquals("sm_80,sm_90-real", DependencyCheck.commonArchs(List.of(old)));

    Path folder = root().resolve("app").resolve(old.folder());
    Files.writeString(folder.resolve("lib/libold.a"), "tampered");
    unpack(root().resolve("a.zip"));
    assertEquals("lib/libold.a", Files.readString(folder.resolve("lib/libold.a")));
    unpack(zip(text, "lib/libold.a", "lib/libbundled.so"));
    assertEquals(Set.of(BuildRecord.PATH, "lib/libold.a"), Disk.digests(folder).keySet());
  }

  @Test
  public void otherPlatformToolkitOrArchIsRefused() throws IOException {
    Toolchain toolchain = Tools.toolchain();
    String platform = toolchain.platform().toString();
    Map<String, String> expected =
        Map.of(
            FORMAT_1.formatted("linux-riscv64", toolchain.toolkit().version()),
                "was built for linux-riscv64",
            FORMAT_1.formatted(platform, "11.8"), "was built with CUDA 11.8",
            FORMAT_1.formatted(platform, toolchain.toolkit().version()),
                "but none for " + toolchain.targets().get(0).arch());
    for (Map.Entry<String, String> each : expected.entrySet()) {
      Dependency old = unpack(zip(each.getKey()));
      assertRefused(
          () -> DependencyCheck.check(List.of(old), toolchain), "g:old:1", each.getValue());
    }
  }

  @Test
  public void nothingIsWrittenOutsideTheFolder() throws IOException {
    for (String name : List.of("../out", "include/../../out", root() + "/out", "include/..")) {
      assertRefused(() -> unpack(zip(FORMAT_1, name)), "outside that folder");
    }
    assertEquals(Set.of("a.zip", "app/target/cuda/state/lock"), Disk.digests(root()).keySet());
    assertRefused(() -> unpack(zip(FORMAT_1.replace("lib/libold", "lib/../../x"))), "is damaged");
  }

  @Test
  public void laterFormatAndDamageAreNamed() throws IOException {
    assertRefused(() -> unpack(zip("{\"format\": 2}")), "Use a newer cuda-maven-plugin");
    for (String record :
        List.of(
            "",
            "[]",
            "{\"format\": {}}",
            "{\"format\": 1, \"binaries\": [1]}",
            FORMAT_1.substring(0, 99))) {
      assertRefused(() -> unpack(zip(record)), "cuda-build.json of g:old:1 is damaged");
    }
    assertRefused(
        () -> unpack(Files.writeString(root().resolve("a.zip"), "no zip")), "g:old:1 is damaged");
  }

  @Test
  public void zipThatIsTooLargeOrLiesAboutItsSizeIsRefused() throws IOException {
    assertRefused(() -> unpack(declaring(0xfffffff0)), "too large");
    assertRefused(() -> unpack(declaring(1)), "does not match its size");
  }

  private Path declaring(int size) throws IOException {
    Path zip = zip("{}", "one", "two");
    byte[] bytes = Files.readAllBytes(zip);
    Pattern.compile("PK\1\2")
        .matcher(new String(bytes, ISO_8859_1))
        .results()
        .forEach(header ->
            ByteBuffer.wrap(bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(header.start() + 24, size));
    return Files.write(zip, bytes);
  }
}
