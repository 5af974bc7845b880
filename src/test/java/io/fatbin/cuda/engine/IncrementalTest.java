package io.fatbin.cuda.engine;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.fs.FileStamp;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.codehaus.plexus.util.FileUtils;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** What runs again, and what comes from the cache. */
public class IncrementalTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private Path root;
  private Rig rig;

  @Before
  public void buildOnce() throws Exception {
    root = temporary.getRoot().toPath();
    rig =
        new Rig(root.resolve("module"))
            .write("src/x", "include h\nx")
            .write("src/y", "y")
            .write("b/h", "one");
    assertCounts(3, 0, 0, rig.settle().build());
  }

  private static void assertCounts(int run, int cached, int upToDate, RunSummary summary) {
    assertEquals(
        List.of(run, cached, upToDate),
        List.of(summary.run(), summary.cached(), summary.upToDate()));
  }

  @Test
  public void onlyWhatAnEditReachesRunsAndSaysWhy() throws Exception {
    assertCounts(0, 0, 3, rig.build());
    assertCounts(2, 0, 1, rig.write("b/h", "two").settle().build());
    assertContains(rig.heard.toString(), "compile src/x: b/h changed", "join all: out/x.o changed");
    assertCounts(2, 0, 1, rig.write("a/h", "three").settle().build());
    assertContains(rig.heard.toString(), "compile src/x: a appeared");
    assertEquals("three\nx\ny\n", rig.read("out/all"));
  }

  @Test
  public void resultThatComesOutTheSameStopsThere() throws Exception {
    assertCounts(1, 0, 2, rig.write("src/y", "# a comment\ny").build());
  }

  @Test
  public void editThatKeepsSizeAndTimeIsSeenEvenAfterAReceipt() throws Exception {
    Thread.sleep(2100);
    rig.build();
    assertCounts(
        0,
        0,
        3,
        rig.run(
            List.of(Path.of("src/x"), Path.of("src/y")).toString(),
            graph -> {
              throw new AssertionError("An up-to-date build needs no graph");
            }));
    Path header = rig.directory.resolve("b/h");
    FileTime time = Files.getLastModifiedTime(header);
    Files.setLastModifiedTime(Files.writeString(header, "two"), time);
    rig.build();
    assertEquals("two\nx\ny\n", rig.read("out/all"));
  }

  @Test
  public void fileEditedDuringItsCompileIsNeitherUpToDateNorCached() throws Exception {
    for (String file : List.of("b/h", "src/x", "a/h")) {
      rig.flags = file;
      rig.during =
          source -> {
            if (source.equals("src/x")) {
              rig.write(
                  file, "include h\n".repeat(file.equals("src/x") ? 1 : 0) + "edited " + file);
            }
          };
      rig.settle().build();
      rig.during = source -> {};
      rig.settle().build();
      assertEquals(List.of("src/x"), rig.ran);
      assertContains(rig.read("out/all"), "edited " + file);
    }
  }

  @Test
  public void warningsAreShownAgain() throws Exception {
    rig.write("src/y", "warning").settle().build();
    for (RunSummary summary : List.of(rig.build(), rig.clean().build())) {
      assertEquals(0, summary.run());
      assertEquals(
          List.of(new RunSummary.Message(new Label("compile", "src/y", ""), "a warning", 0)),
          summary.messages());
    }
  }

  @Test
  public void failedJobLeavesNoOutputAndRunsAgain() throws Exception {
    assertEquals(1, rig.write("src/y", "error").build().failures().size());
    assertEquals(Set.of("all", "x.o"), Disk.digests(rig.directory.resolve("out")).keySet());
    assertEquals(1, rig.build().failures().size());
    assertEquals(List.of("src/y"), rig.ran);
  }

  @Test
  public void alteredOutputIsRestored() throws Exception {
    assertCounts(0, 1, 2, rig.write("out/y.o", "z\n").build());
    assertEquals("y\n", rig.read("out/y.o"));
  }

  @Test
  public void damageToAnyFileOfTheCacheOrTheStateIsAMiss() throws Exception {
    Random random = new Random(7);
    for (int round = 0; round < 60; round++) {
      boolean state = round % 4 == 0;
      List<Path> files = Disk.files(state ? rig.directory.resolve("state") : rig.cache);
      Path file = files.get(random.nextInt(files.size()));
      byte[] bytes = Files.readAllBytes(file);
      if (bytes.length > 0) {
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
      }
      Files.write(file, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, bytes.length / 2));
      assertEquals(List.of(), (state ? rig : rig.clean()).build().failures());
      assertEquals("one\nx\ny\n", rig.read("out/all"));
      assertEquals("the damage is mended", 0, rig.clean().build().run());
    }
  }

  @Test
  public void cacheStaysWithinItsSizeAndEvictsOnlyItsOwnOldestFiles() throws Exception {
    Path foreign = Disk.write(rig.cache.resolve("cuda-maven-plugin-v1/ab/notes.txt"), "mine");
    Path neighbour = Disk.write(rig.cache.resolve("ab/abcd.blob"), "another program's");
    rig.cacheSize = 400_000;
    for (int i = 0; i < 20; i++) {
      rig.write("src/y", i + "y".repeat(50_000)).settle().build();
      long size = 0;
      for (Path file : Disk.files(rig.cache)) {
        size += Files.size(file);
      }
      assertTrue(size + " bytes", size <= rig.cacheSize);
    }
    rig.clean().build();
    assertFalse(rig.ran.contains("src/y"));
    assertTrue(Files.exists(foreign) && Files.exists(neighbour));
  }

  @Test
  public void manyBuildsShareOneCacheWhileItEvicts() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<Callable<Void>> builds = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      Rig other = new Rig(root.resolve("module" + i));
      other.cacheSize = 40_000;
      builds.add(() -> {
        for (int round = 0; round < 40; round++) {
          assertEquals(List.of(), other.write("src/x", "v" + round % 7).clean().build().failures());
          assertEquals("v" + round % 7 + "\n", other.read("out/all"));
        }
        return null;
      });
    }
    for (Future<Void> build : threads.invokeAll(builds)) {
      build.get();
    }
    threads.shutdown();
  }

  @Test
  public void anySequenceOfEditsEqualsACleanBuild() throws Exception {
    int reused = 0;
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      Rig module = new Rig(root.resolve("seed" + seed)).write("src/s0", "include h0");
      for (int step = 0; step < 12; step++) {
        edit(module, random);
        RunSummary summary = (random.nextInt(3) == 0 ? module.settle() : module).build();
        reused += summary.cached() + summary.upToDate();
        Rig fresh = new Rig(root.resolve("fresh"));
        FileUtils.deleteDirectory(fresh.directory.toFile());
        FileUtils.copyDirectoryStructure(module.directory.toFile(), fresh.directory.toFile());
        fresh.cached = false;
        fresh.flags = module.flags;
        fresh.clean().build();
        assertEquals(
            "seed " + seed + ", step " + step,
            Disk.digests(fresh.directory.resolve("out")),
            Disk.digests(module.directory.resolve("out")));
      }
    }
    assertTrue("only " + reused + " results were reused", reused > 700);
  }

  /** Values come from a small range, so that many edits are reverts. */
  private static void edit(Rig module, Random random) throws IOException {
    int number = random.nextInt(3);
    String header = (random.nextBoolean() ? "a/h" : "b/h") + number;
    switch (random.nextInt(8)) {
      case 0, 1 ->
          module.write(
              "src/s" + number, "include h" + random.nextInt(3) + "\n" + random.nextInt(2));
      case 2, 3, 4 ->
          module.write(
              header,
              (random.nextBoolean() ? "include h" + (number + 1) + "\n" : "") + random.nextInt(2));
      case 5 ->
          Files.deleteIfExists(
              module.directory.resolve(random.nextBoolean() ? header : "src/s" + (number + 1)));
      case 6 -> module.flags = "-O" + random.nextInt(2);
      default -> module.clean();
    }
  }

  /** Two files whose sizes and times are all equal, as a checkout writes them. */
  private static void writeTwins(Path one, Path two) throws IOException {
    FileStamp first;
    FileStamp second;
    int tries = 0;
    do {
      assertTrue("no two files got the same times", tries++ < 1000);
      Files.deleteIfExists(one);
      Files.deleteIfExists(two);
      // From Linux 6.13, a change to a folder advances the clock, so both files are made first.
      Disk.write(one, "");
      Disk.write(two, "");
      Files.writeString(one, "one");
      Files.writeString(two, "two");
      first = FileStamp.read(one);
      second = FileStamp.read(two);
    } while (first.modified() != second.modified() || first.changed() != second.changed());
  }

  @Test
  public void linkThatIsPointedAtATwinIsSeenEvenAfterAReceipt() throws Exception {
    Path link = rig.directory.resolve("b/h");
    writeTwins(link.resolveSibling("one"), link.resolveSibling("two"));
    Links.point(link, Path.of("one"));
    Thread.sleep(2100);
    rig.build();
    String tool = Tool.of(link).identity();
    String exact = Fingerprint.ofStamps(List.of(link));
    Links.point(link, Path.of("two"));
    rig.build();
    assertEquals("two\nx\ny\n", rig.read("out/all"));
    assertNotEquals(tool, Tool.of(link).identity());
    assertNotEquals(exact, Fingerprint.ofStamps(List.of(link)));
  }

  @Test
  public void pathThatComesToLeadElsewhereDuringACompileIsNeitherUpToDateNorCached()
      throws Exception {
    for (String name : List.of("one", "two")) {
      Disk.write(root.resolve("headers/" + name + "/h"), name);
    }
    Path one = root.resolve("headers/one");
    Path two = root.resolve("headers/two");
    Path folder = rig.directory.resolve("a");
    Path between = root.resolve("between");
    Path file = root.resolve("linked/h");
    Links.point(folder, one);
    assertSwitchIsSeen("two", source -> Links.point(folder, two));
    Links.point(folder, between);
    Links.point(between, two);
    assertSwitchIsSeen("one", source -> Links.point(between, one));
    assertSwitchIsSeen("two", source -> Links.swap(one, two));
    Links.point(between, file.getParent());
    Links.point(file, one.resolve("h"));
    assertSwitchIsSeen("one", source -> Links.point(file, two.resolve("h")));
  }

  private void assertSwitchIsSeen(String expected, Rig.Hook change) throws Exception {
    rig.flags += "-";
    rig.during =
        source -> {
          if (source.equals("src/x")) {
            change.run(source);
          }
        };
    rig.settle().build();
    rig.during = source -> {};
    rig.settle().build();
    assertEquals(rig.flags + expected + "\nx\n", rig.read("out/x.o"));
  }

  @Test
  public void newFileBesideAHeaderDuringACompileCostsNothing() throws Exception {
    Links.point(
        rig.directory.resolve("a"), Disk.write(root.resolve("headers/one/h"), "").getParent());
    rig.during = source -> Disk.write(root.resolve("headers/one/.h.swp"), "");
    rig.settle().build();
    assertEquals(0, rig.clean().build().run());
  }

  @Test
  public void resultOfADeletedSourceGoesEvenIfTheStateIsLost() throws Exception {
    Files.delete(rig.directory.resolve("src/y"));
    rig.write("state/jobs", "unreadable").build();
    assertEquals(Set.of("all", "x.o"), Disk.digests(rig.directory.resolve("out")).keySet());
  }

  @Test
  public void laterRunOfARoundTakesTheEarlierOnesJobsWhileNoFileChanges() throws Exception {
    List<String> planned = new ArrayList<>();
    Engine.Plan plan =
        graph ->
            List.of(
                graph.addSubgraph(
                    "x",
                    Path.class,
                    own -> {
                      planned.add(rig.round);
                      return own.output(rig.compile(Path.of("src/x"), Path.of("out/x.o")));
                    }));
    rig.round = "first";
    assertCounts(0, 0, 1, rig.run("compile", plan));
    assertCounts(0, 0, 1, rig.run("link", plan));
    assertEquals(List.of("first"), planned);

    // An edit, a header that shadows another, and an altered output.
    assertCounts(1, 0, 0, rig.write("b/h", "two").settle().run("edited", plan));
    assertCounts(1, 0, 0, rig.write("a/h", "three").settle().run("shadowed", plan));
    assertCounts(0, 1, 0, rig.write("out/x.o", "").settle().run("altered", plan));
    assertEquals("three\nx\n", rig.read("out/x.o"));
    assertCounts(0, 1, 0, rig.clean().run("cleaned", plan));

    rig.round = "second";
    rig.run("compile", plan);
    assertEquals("second", planned.getLast());
  }
}
