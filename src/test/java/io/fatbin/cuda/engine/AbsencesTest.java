package io.fatbin.cuda.engine;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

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
public class AbsencesTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private final Map<Path, Stamp> stamps = new HashMap<>();
  private Path root;

  @Before
  public void seekFourFiles() throws IOException {
    root = temporary.getRoot().toPath();
    Files.createDirectory(root.resolve("include"));
    for (String name : List.of("a.h", "b.h", "c.h", "link.h")) {
      stamps.put(Path.of("include", name), Stamp.NO_FILE);
    }
  }

  private Absences taken() throws IOException {
    Stamp.letClockTick();
    return Absences.takeFrom(stamps, root, System.currentTimeMillis() + 3000).get(0);
  }

  @Test
  public void onlyAFileThatWasSoughtBreaksThem() throws IOException {
    Absences absences = taken();
    assertEquals(Map.of(), stamps);
    assertTrue(absences.hold(root));
    Disk.write(root.resolve("include/other.h"), "");
    assertTrue(absences.hold(root));
    Disk.write(root.resolve("include/b.h"), "");
    assertFalse(absences.hold(root));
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
    assertEquals(List.of(), Absences.takeFrom(stamps, root, started));
    assertEquals(4, stamps.size());
  }
}
