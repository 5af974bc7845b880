package io.fatbin.cuda.engine;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.engine.state.BuildState;
import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.process.OrphanProcesses;
import io.fatbin.cuda.testkit.Garble;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Damaged state is a miss, also where its checksum happens to fit. */
public class StateFilesTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  @Test(timeout = 60_000)
  public void garbledStateIsReadAsEmptyOrAsSomeState() throws Exception {
    Rig rig =
        new Rig(temporary.getRoot().toPath().resolve("module"))
            .write("src/one", "include h")
            .write("b/h", "warning")
            .settle();
    rig.build();
    Path file = rig.directory.resolve("state/jobs");
    byte[] sealed = Files.readAllBytes(file);
    Set<Integer> sizes = new TreeSet<>();
    Garble.refusals(
        Arrays.copyOfRange(sealed, 4, sealed.length - 4),
        1500,
        content -> {
          ChecksummedFile.write(file, out -> out.write(content));
          sizes.add(BuildState.load(file).results().size());
        });
    assertTrue(sizes.toString(), sizes.containsAll(Set.of(0, 2)));
    Garble.refusals(
        sealed,
        300,
        content -> {
          Files.write(file, content);
          assertEquals(
              Arrays.equals(content, sealed) ? 2 : 0, BuildState.load(file).results().size());
        });
  }

  @Test
  public void fewChangesAreSavedApartAndCountOnlyForTheirOwnState() throws Exception {
    Rig rig = new Rig(temporary.getRoot().toPath().resolve("module"));
    rig.cached = false;
    for (int i = 0; i < 60; i++) {
      rig.write("src/" + i, "first");
    }
    rig.settle().build();
    Path file = rig.directory.resolve("state/jobs");
    Path changes = rig.directory.resolve("state/jobs.changes");
    byte[] whole = Files.readAllBytes(file);

    assertEquals(2, rig.write("src/1", "second").settle().build().run());
    assertEquals(2, rig.write("src/2", "second").settle().build().run());
    assertEquals(0, rig.build().run());
    assertArrayEquals(whole, Files.readAllBytes(file));

    byte[] outdated = Files.readAllBytes(changes);
    rig.write("src/1", "third").write("src/new", "first").settle().build();
    Files.write(changes, outdated);
    assertEquals(0, rig.build().run());
  }

  @Test
  public void programOfAKilledBuildIsStoppedBeforeTheNextStarts() throws Exception {
    Rig rig =
        new Rig(temporary.getRoot().toPath().resolve("module"))
            .write("src/one", "x")
            .write("state/running", "");
    ProcessBuilder compiler = new ProcessBuilder("sleep", "60");
    Process stranger = compiler.start();
    compiler.environment().putAll(OrphanProcesses.mark(rig.directory.resolve("state")));
    Process orphan = compiler.start();
    rig.build();
    assertTrue(orphan.waitFor(5, TimeUnit.SECONDS));
    assertTrue(stranger.isAlive());
    stranger.destroy();
  }

  /** Release 1.0.0 wrote version 3, and could keep a wrong result or a wrong answer of a tool. */
  @Test
  public void fileOfAnEarlierVersionIsAMiss() throws Exception {
    ByteBuffer file = ByteBuffer.wrap(ChecksummedFile.seal(out -> out.writeInt(7)));
    for (int version : List.of(file.getInt(0), 3)) {
      CRC32C checksum = new CRC32C();
      checksum.update(file.putInt(0, version).array(), 0, 8);
      file.putInt(8, (int) checksum.getValue());
      assertEquals(
          version != 3, ChecksummedFile.open(file.array(), in -> in.readInt()).isPresent());
    }
  }
}
