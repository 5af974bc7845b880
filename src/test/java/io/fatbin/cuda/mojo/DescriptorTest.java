package io.fatbin.cuda.mojo;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.junit.Test;

/** What the plugin's descriptor promises is in the manual, and known to IDEs. */
public class DescriptorTest {
  private static Xpp3Dom read(String resource) throws Exception {
    return org.codehaus.plexus.util.xml.Xpp3DomBuilder.build(
        new StringReader(Files.readString(Path.of("target/classes/META-INF", resource))));
  }

  private static Xpp3Dom[] goals() throws Exception {
    return read("maven/plugin.xml").getChild("mojos").getChildren();
  }

  @Test
  public void referenceNamesEveryGoalAndParameter() throws Exception {
    String reference = Files.readString(Path.of("docs/reference.md"));
    for (Xpp3Dom goal : goals()) {
      assertContains(reference, "`" + goal.getChild("goal").getValue() + "`");
      for (Xpp3Dom parameter : goal.getChild("configuration").getChildren()) {
        if (String.valueOf(parameter.getValue()).startsWith("${cuda.")) {
          assertEquals("${cuda." + parameter.getName() + "}", parameter.getValue());
          assertTrue(
              parameter.getName(),
              reference.matches("(?s).*`(-Dcuda.)?" + parameter.getName() + "`.*"));
        }
      }
    }
  }

  /** The default cell of each parameter in the reference's tables. */
  private static Map<String, String> documentedDefaults() throws Exception {
    Map<String, String> cells = new HashMap<>();
    Pattern.compile("(?m)^\\| (`[^|\\n]+`) \\|([^|\\n]*)\\|.+\\|$")
        .matcher(Files.readString(Path.of("docs/reference.md")))
        .results()
        .forEach(row ->
            List.of(row.group(1).replace("`", "").split(", "))
                .forEach(name -> cells.put(name, row.group(2).strip())));
    return cells;
  }

  @Test
  public void referenceGivesTheDefaultsOfTheDescriptor() throws Exception {
    Map<String, String> cells = documentedDefaults();
    // A switch with no row, and one that the reference describes by its fallback, are both off.
    cells.putIfAbsent("commands", "`false`");
    assertEquals("Maven's `skipTests`", cells.put("skipTests", "`false`"));
    // The reference gives the pattern of a name that the goal works out.
    assertEquals("`GROUP.ArtifactLoader`", cells.put("loaderClass", "worked out"));
    Map<String, String> literals = new HashMap<>();
    for (Xpp3Dom goal : goals()) {
      if (goal.getChild("goal").getValue().equals("help")) {
        continue;
      }
      for (Xpp3Dom parameter : goal.getChild("configuration").getChildren()) {
        String name = parameter.getName();
        String value = parameter.getAttribute("default-value");
        if (value != null && !value.contains("${")) {
          literals.put(name, "`" + value + "`");
          String cell = cells.getOrDefault(name, "no row");
          assertTrue(name + " is " + value + ", not " + cell, cell.startsWith(literals.get(name)));
        }
      }
    }
    cells.forEach((name, cell) -> {
      if (cell.matches("`[^`]+`")) {
        assertEquals(name, cell, literals.get(name));
      }
    });
  }

  @Test
  public void ideRunsNothingButTheLoadersGeneratorAndNotOnEverySave() throws Exception {
    Map<String, Xpp3Dom> actions = new HashMap<>();
    for (Xpp3Dom rule :
        read("m2e/lifecycle-mapping-metadata.xml").getChild("pluginExecutions").getChildren()) {
      for (Xpp3Dom goal : rule.getChild("pluginExecutionFilter").getChild("goals").getChildren()) {
        actions.put(goal.getValue(), rule.getChild("action").getChild(0));
      }
    }
    for (Xpp3Dom goal : goals()) {
      String name = goal.getChild("goal").getValue();
      assertEquals(
          name, name.equals("generate-loader") ? "execute" : "ignore", actions.get(name).getName());
    }
    assertEquals("false", actions.get("generate-loader").getChild("runOnIncremental").getValue());
  }
}
