package io.fatbin.cuda.engine.state;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.fs.FileStamp;
import io.fatbin.cuda.testkit.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** A folder's stamp in the place of the files that it lacks. */
public class MissingFilesTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private final Map<Path, FileStamp> stamps = new HashMap<>();
  private Path root;

  @Before
  public void seekFourFiles() throws IOException {
    root = temporary.getRoot().toPath();
    Files.createDirectory(root.resolve("include"));
    for (String name : List.of("a.h", "b.h", "c.h", "link.h")) {
      stamps.put(Path.of("include", name), FileStamp.NO_FILE);
    }
  }

  private MissingFiles taken() throws IOException {
    FileStamp.letClockTick();
    return MissingFiles.takeFrom(stamps, root, System.currentTimeMillis() + 3000).get(0);
  }

  @Test
  public void onlyAFileThatWasSoughtBreaksThem() throws IOException {
    MissingFiles missing = taken();
    assertEquals(Map.of(), stamps);
    assertTrue(missing.hold(root));
    Disk.write(root.resolve("include/other.h"), "");
    assertTrue(missing.hold(root));
    Disk.write(root.resolve("include/b.h"), "");
    assertFalse(missing.hold(root));
  }

  @Test
  public void linkThatLeadsNowhereKeepsItsOwnStamp() throws IOException {
    Files.createSymbolicLink(root.resolve("include/link.h"), root.resolve("generated.h"));
    taken();
    assertEquals(Set.of(Path.of("include/link.h")), stamps.keySet());
  }

  @Test
  public void folderThatChangedDuringTheRunStandsForNothing() throws IOException {
    long started = System.currentTimeMillis();
    Disk.write(root.resolve("include/other.h"), "");
    assertEquals(List.of(), MissingFiles.takeFrom(stamps, root, started));
    assertEquals(4, stamps.size());
  }
}
