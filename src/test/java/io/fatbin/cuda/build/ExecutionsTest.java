package io.fatbin.cuda.build;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.Stage;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.testkit.Requests;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Which outputs each goal builds and publishes. */
public class ExecutionsTest {
  private static final Request TOOL = Requests.of("tool", OutputType.EXECUTABLE);
  private static final Request STATIC = Requests.of("core", OutputType.STATIC);
  private static final Request SHARED = Requests.of("core", OutputType.SHARED);

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private static Executions.Entry entry(Request request, String goal) {
    return new Executions.Entry(request, List.of(goal), goal.equals("fatbin"), "");
  }

  private Executions module(Request own, boolean typed, Executions.Entry... entries) {
    Project project = new Project("g:app", temporary.getRoot().toPath(), Path.of("target"));
    return new Executions(project, List.of(entries), own, typed);
  }

  private Executions packaging(Executions.Entry... entries) {
    return module(null, false, entries);
  }

  @Test
  public void outputsAreDistinctAndAnExecutionThatOnlyCompilesAddsNoLink() {
    Request unlinked = Requests.of("core", OutputType.EXECUTABLE);
    assertEquals(
        List.of(STATIC, SHARED, TOOL),
        packaging(
                entry(unlinked, "compile"),
                entry(STATIC, "link"),
                entry(SHARED, "link"),
                entry(SHARED, "embed"),
                entry(TOOL, "compile"))
            .all());
  }

  @Test
  public void executionCompilesSharedObjectsButLinksOnlyItsOwnOutput() {
    Executions running =
        module(STATIC, false, entry(STATIC, "link"), entry(SHARED, "link"), entry(TOOL, "link"));
    assertTrue(running.builds(STATIC, Stage.LINK));
    assertTrue(running.builds(SHARED, Stage.COMPILE));
    assertFalse(running.builds(SHARED, Stage.LINK));
    assertFalse(running.builds(TOOL, Stage.COMPILE));
  }

  @Test
  public void outputWithALatePhaseWaitsUnlessTheGoalIsTyped() {
    Executions.Entry late = new Executions.Entry(TOOL, List.of("link"), false, "verify");
    Executions module = packaging(late, entry(STATIC, "link"));
    assertTrue(module.builds(STATIC, Stage.LINK));
    assertTrue(module.stages(STATIC));
    assertFalse(module.builds(TOOL, Stage.COMPILE));
    assertFalse(module.stages(TOOL));
    assertTrue(module(null, true, late).builds(TOOL, Stage.LINK));
  }

  @Test
  public void deviceCodeAloneIsNeitherLinkedNorPublished() {
    Executions module = packaging(entry(TOOL, "fatbin"), entry(STATIC, "link"));
    assertTrue(module.builds(TOOL, Stage.FATBIN));
    assertFalse(module.builds(TOOL, Stage.LINK));
    assertFalse(module.publishes(TOOL));
    assertTrue(module.publishes(STATIC));
  }

  @Test
  public void executionThatEmbedsKeepsTheOtherOutputsOutOfTheJar() {
    Executions module = packaging(entry(STATIC, "link"), entry(SHARED, "embed"));
    assertTrue(module.embeds(SHARED));
    assertFalse(module.embeds(STATIC));
    assertTrue(packaging(entry(SHARED, "link")).embeds(SHARED));
  }

  @Test
  public void testsLinkTheirExecutionsOutputOrElseTheFirstLibrary() {
    Executions.Entry[] entries = {
      entry(TOOL, "link"), entry(STATIC, "link"), entry(SHARED, "link")
    };
    List<Output> outputs =
        Stream.of(entries).map(entry -> new Output(entry.request(), null)).toList();
    assertEquals(STATIC, packaging(entries).tested(outputs).orElseThrow().request());
    assertEquals(TOOL, module(TOOL, false, entries).tested(outputs).orElseThrow().request());
  }

  @Test
  public void moduleWithHeadersAndNoSourcesHasNoOutput() throws IOException {
    temporary.newFolder("src/main/include");
    assertEquals(List.of(), packaging(entry(TOOL, "link")).all());
    temporary.newFolder("src/main/cuda");
    assertEquals(List.of(TOOL), packaging(entry(TOOL, "link")).all());
  }
}
