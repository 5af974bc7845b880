package io.fatbin.cuda.engine;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.engine.graph.Batcher;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.RunSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** One run of a program stands for several commands only if nothing is amiss with it. */
public class BatchesTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();
  private Rig rig;
  private final List<Integer> sizes = new CopyOnWriteArrayList<>();

  /** The fake compiler prints a line that names its source. This takes that for each output. */
  private final class Fake implements Batcher {
    private final int missing;

    Fake(int missing) {
      this.missing = missing;
    }

    @Override
    public Command combine(List<Command> commands) {
      sizes.add(commands.size());
      return rig.compile(Path.of("batch"), Path.of("state/unused"));
    }

    @Override
    public List<String> split(String printed) {
      return IntStream.range(missing, sizes.getLast()).mapToObj(i -> i + printed).toList();
    }
  }

  @Before
  public void createRig() throws IOException {
    rig = new Rig(temporary.newFolder("module").toPath());
    rig.jobs = 1;
    rig.cached = false;
  }

  private RunSummary build(int count, String batchText, int missing) throws Exception {
    Batcher batcher = new Fake(missing);
    rig.clean().write("batch", batchText);
    for (int i = 0; i < count; i++) {
      rig.write("src/" + i, "alone");
    }
    return rig.settle()
        .run(
            "",
            graph ->
                IntStream.range(0, count)
                    .mapToObj(i -> rig.compile(Path.of("src/" + i), Path.of("out/" + i)))
                    .map(job ->
                        job.withFastPath(_ ->
                            new FastPath.Batchable(FastPath.Shortened.unchanged(null), batcher)))
                    .map(graph::output)
                    .toList());
  }

  @Test
  public void eachCommandGetsItsOwnPartOfABatchOfLimitedSize() throws Exception {
    assertEquals(19, build(19, "fine", 0).run());

    assertEquals(List.of(16, 3), sizes);
    assertEquals(List.of("batch", "batch"), rig.ran);
    assertEquals("15read batch\n", rig.read("out/15"));
    assertEquals("2read batch\n", rig.read("out/18"));
  }

  @Test
  public void batchGoesBeforeJobsThatCannotJoinIt() throws Exception {
    Batcher batcher = new Fake(0);
    rig.write("batch", "fine")
        .write("large", "x".repeat(9000))
        .write("middle", "x".repeat(900))
        .write("small", "x");
    rig.settle()
        .run(
            "",
            graph ->
                Stream.of("large", "middle", "small")
                    .map(name -> {
                      Command job = rig.compile(Path.of(name), Path.of("out", name));
                      return graph.output(
                          name.equals("middle")
                              ? job
                              : job.withFastPath(_ ->
                                  new FastPath.Batchable(
                                      FastPath.Shortened.unchanged(null), batcher)));
                    })
                    .toList());

    assertEquals(List.of("batch", "middle"), rig.ran);
  }

  @Test
  public void noCommandWaitsWhileThereAreWorkersForAll() throws Exception {
    rig.jobs = 3;
    build(3, "fine", 0);

    assertEquals(List.of(), sizes);
    assertEquals(3, rig.ran.size());
  }

  @Test
  public void commandsRunAloneIfTheirBatchFailsWarnsOrLacksAnOutput() throws Exception {
    for (String text : List.of("error", "warning", "fine")) {
      assertEquals(List.of(), build(2, text, text.equals("fine") ? 1 : 0).messages());

      assertEquals(List.of("batch", "src/0", "src/1"), rig.ran.stream().sorted().toList());
      assertEquals("alone\n", rig.read("out/1"));
    }
  }
}
