package io.fatbin.cuda.engine;

import static io.fatbin.cuda.testkit.Checks.assertRefused;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.fatbin.cuda.engine.exec.JobSlots;
import io.fatbin.cuda.engine.exec.MemoryPressure;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.engine.graph.RunSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** In what order, and how many at once. */
public class SchedulingTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private Rig rig;

  @Before
  public void writeSources() throws IOException {
    rig = new Rig(temporary.getRoot().toPath().resolve("module"));
    for (String name : List.of("a", "b", "c", "d")) {
      rig.write("src/" + name, name);
    }
  }

  private static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  private int mostAtOnce() throws IOException {
    AtomicInteger now = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    rig.during =
        source -> {
          most.accumulateAndGet(now.incrementAndGet(), Math::max);
          pause(150);
          now.decrementAndGet();
        };
    rig.flags += "+";
    rig.build();
    return most.get();
  }

  @Test
  public void jobsRunSideBySideWithinTheLimitsOfModuleReactorAndMemory() throws IOException {
    rig.jobs = 3;
    assertEquals(3, mostAtOnce());
    rig.slots = new JobSlots(new Semaphore(2), new AtomicInteger(), () -> false);
    assertEquals(2, mostAtOnce());
    rig.slots = new JobSlots(new Semaphore(4), new AtomicInteger(), () -> true);
    assertEquals(1, mostAtOnce());
  }

  @Test
  public void memoryIsShortByTheMachineOrByTheContainer() throws IOException {
    MemoryPressure memory = new MemoryPressure(rig.directory);
    assertFalse(memory.isShort());
    rig.write("proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable:   100000 kB\n");
    assertTrue(memory.isShort());
    rig.write("proc/meminfo", "MemAvailable:  8000000 kB\n")
        .write("sys/fs/cgroup/memory.max", "max\n");
    assertFalse(memory.isShort());
    rig.write("sys/fs/cgroup/memory.max", "2000000000\n")
        .write("sys/fs/cgroup/memory.stat", "anon 1900000000\nfile 5\n");
    assertTrue(memory.isShort());
  }

  @Test
  public void whatTookLongestLastTimeStartsFirst() throws IOException {
    rig.jobs = 1;
    rig.during = source -> pause(source.equals("src/c") ? 400 : source.equals("src/b") ? 200 : 0);
    rig.build();
    rig.flags = "-O2";
    rig.build();
    assertEquals(List.of("src/c", "src/b"), rig.ran.subList(0, 2));
  }

  @Test
  public void largestOfTheFilesThatJobsHaveMadeGoesFirst() throws IOException {
    rig.jobs = 1;
    rig.write("src/a", "small").write("a/large", "x".repeat(90_000));
    rig.write("src/c", "small\n#" + "x".repeat(1000))
        .write("src/b", "include large\n#" + "x".repeat(500));
    rig.run(
        "",
        graph ->
            Stream.of("a", "b", "c")
                .map(name -> {
                  Path made = graph.output(rig.compile(Path.of("src", name), Path.of("out", name)));
                  return graph.output(rig.compile(made, Path.of("out", name + ".o")));
                })
                .toList());
    assertEquals(List.of("src/c", "src/b", "out/b", "src/a"), rig.ran.subList(0, 4));
  }

  @Test
  public void failureStopsOtherWork() throws IOException {
    rig.jobs = 1;
    assertEquals(1, rig.write("src/a", "error").build().failures().size());
    assertEquals(List.of("src/a"), rig.ran);
  }

  @Test
  public void traceHasEachJobOnALaneOfItsOwn() throws IOException {
    mostAtOnce();
    JsonArray events =
        JsonParser.parseString(rig.read("trace.json"))
            .getAsJsonObject()
            .getAsJsonArray("traceEvents");
    assertEquals(5, events.size());
    Map<Integer, Long> laneEnds = new HashMap<>();
    for (JsonElement element : events) {
      JsonObject event = element.getAsJsonObject();
      assertEquals("X", event.get("ph").getAsString());
      Long previous =
          laneEnds.put(
              event.get("tid").getAsInt(),
              event.get("ts").getAsLong() + event.get("dur").getAsLong());
      assertTrue(previous == null || previous <= event.get("ts").getAsLong());
    }
    assertEquals(2, laneEnds.size());
  }

  @Test
  public void helperRunsOnceAndABrokenShortcutFallsBackToThePlainCommand() throws Exception {
    Command helper =
        rig.write("helper", "h").settle().compile(Path.of("helper"), Path.of("state/helper.out"));
    FastPath fastPath =
        new FastPath() {

          @Override
          public Decision next(Iterator<Optional<HelperOutput>> answers) {
            return !answers.hasNext()
                ? new NeedsHelper(helper, null, true)
                : new Shortened(
                    plain -> plain.plus(List.of("--broken")),
                    answers.next().orElseThrow(),
                    new ShadowingPaths("", List::of),
                    read -> true,
                    output -> "",
                    log -> log);
          }
        };
    RunSummary summary =
        rig.run(
            "",
            graph -> {
              graph.add(rig.compile(Path.of("src/a"), Path.of("out/a")).withFastPath(fastPath));
              graph.add(rig.compile(Path.of("src/b"), Path.of("out/b")).withFastPath(fastPath));
              return List.of(Path.of("out/a"), Path.of("out/b"));
            });
    assertEquals(List.of(), summary.messages());
    assertEquals(
        List.of("helper", "src/a", "src/a", "src/b", "src/b"), rig.ran.stream().sorted().toList());
  }

  @Test
  public void circleIsAnError() {
    assertRefused(
        () ->
            rig.run(
                "",
                graph -> {
                  graph.add(rig.compile(Path.of("p"), Path.of("q")));
                  graph.add(rig.compile(Path.of("q"), Path.of("p")));
                  return List.of(Path.of("p"));
                }),
        "circle");
  }
}
