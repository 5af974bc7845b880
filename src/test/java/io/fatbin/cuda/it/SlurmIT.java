package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.testkit.Cluster;
import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.experimental.categories.Category;

/** Builds on a real Slurm with two working nodes. */
@ColdCache
public class SlurmIT extends Scenario {
  private static final String SLURM = "executor=slurm";
  private Cluster cluster;

  @Before
  public void start() throws IOException {
    cluster = new Cluster(root.resolve("slurm"), app.directory());
    app.source("main.c", "int main(void) { return 0; }");
    for (int i = 0; i < 4; i++) {
      app.source("k" + i + " %j.cu", "__global__ void k" + i + "(int *p) { *p = sizeof TEXT; }");
    }
    app.configure("<defines><d>TEXT=\"$HOME `id` : %t\"</d></defines>");
  }

  @After
  public void stop() {
    cluster.close();
  }

  private Process start(List<String> before, String... properties) throws IOException {
    return new ProcessBuilder(cluster.inside(Lists.concat(before, app.line("package", properties))))
        .directory(app.directory().toFile())
        .redirectErrorStream(true)
        .redirectOutput(root.resolve("log").toFile())
        .start();
  }

  private String finish(Process maven, boolean succeeds) throws Exception {
    boolean ended = maven.waitFor(3, TimeUnit.MINUTES);
    String log = Files.readString(root.resolve("log"));
    assertTrue(log, ended && succeeds == (maven.exitValue() == 0));
    return log;
  }

  private void await(String expected, String... question) throws Exception {
    for (int tries = 0; !cluster.run(question).strip().matches(expected); tries++) {
      assertTrue(cluster.run(question), tries < 300);
      Thread.sleep(100);
    }
  }

  private void awaitStepOn(String node) throws Exception {
    await(
        "(?s).*cuda-\\w{8}-\\S+ " + node + ".*",
        "squeue",
        "--steps",
        "--noheader",
        "--format=%j %N");
  }

  @Test
  public void buildEqualsTheLocalOneThoughANodeDies() throws Exception {
    app.write(
        "src/test/cuda/where.c",
        "#include <stdlib.h>\n"
            + "int main(int n, char **a) { return !getenv(\"SLURMD_NODENAME\") || *a[1] != ':'; }");
    String log =
        finish(
            start(
                List.of(),
                SLURM,
                "slurmArgs=-n 3",
                "explain",
                "testSlurmArgs=--oversubscribe",
                "testArgs=:"),
            true);
    assertContains(log, "3 steps at once", "ran on n1", "ran on n2", "where passed");
    assertLacks(log, "[WARNING]");
    assertContains(app.read("trace.json"), "\"node\":\"n2\"");
    await("", "squeue", "--noheader");
    Map<String, String> onCluster = app.results();
    app.clean().build("cache=false", "skipTests");
    assertEquals(app.results(), onCluster);

    app.clean();
    Process maven =
        start(List.of("salloc", "--no-kill", "--ntasks=4"), SLURM, "cache=false", "skipTests");
    awaitStepOn("n2");
    cluster.kill("n2");
    log = finish(maven, true);
    assertContains(log, "4 steps at once", "The node n2 cannot be reached");
    assertEquals(onCluster, app.results());
  }

  @Test
  @Category(Slow.class)
  public void faultsAreNamedAndLeaveNothingBehind() throws Exception {
    assertContains(
        finish(start(List.of(), SLURM, "slurmArgs=-p odd -n 1"), false),
        "The node n3 does not see " + app.directory());
    assertContains(
        finish(start(List.of(), SLURM, "slurmArgs=-p closed -n 1 --immediate=1"), false),
        "Slurm has granted no allocation");

    Process maven = start(List.of(), SLURM, "jobs=2", "cache=false");
    awaitStepOn("n");
    cluster.run("scancel", "--name=cuda-maven-plugin");
    assertContains(finish(maven, false), "has ended");

    maven = start(List.of(), SLURM, "jobs=2", "cache=false");
    awaitStepOn("n");
    maven.destroy();
    finish(maven, false);
    await("", "squeue", "--noheader");

    app.source("main.c", "int main(void) { return oops; }");
    String log = finish(start(List.of(), SLURM, "jobs=2", "includes=main.c"), false);
    assertContains(log, "main.c:1:25: error");
    assertLacks(log, "srun", "was lost");
  }

  @Test
  public void stepWaitsWhileTheJobsCpusAreTaken() throws Exception {
    List<String> before =
        List.of("salloc", "--ntasks=1", "sh", "-c", "srun sleep 12 & \"$@\"", "sh");
    String log = finish(start(before, SLURM, "includes=main.c", "explain"), true);
    assertContains(log, "compile main.c ran on n");
    assertLacks(log, "was lost");
  }
}
