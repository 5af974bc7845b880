package io.fatbin.cuda.process;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.cache.ToolProbes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** A variable is in the key of what a tool gives, or the tool does not see it. */
public class EnvironmentTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  @Test
  public void toolWhoseAnswerIsKeptSeesOnlyItsOwnVariablesAndThePlaces() throws IOException {
    Path root = temporary.getRoot().toPath();
    ToolProbes probes =
        new ToolProbes(LocalCache.open(root, 1 << 20, true), new LocalProcesses(), root);
    Set<String> known = new HashSet<>(Set.of("PATH", "HOME", "TMPDIR", "LC_ALL", "OWN"));
    for (String value : List.of("1", "2")) {
      Tool env = new Tool(Path.of("/usr/bin/env"), "", Map.of("OWN", value));
      String seen = probes.ask(env, List.of()).out();
      assertContains(seen, "OWN=" + value, "LC_ALL=C\n");
      assertTrue(seen, seen.lines().allMatch(line -> known.contains(line.split("=")[0])));
      String all = probes.askAfresh(env, List.of()).out();
      assertFalse(all, all.lines().allMatch(line -> known.contains(line.split("=")[0])));
    }
  }
}
