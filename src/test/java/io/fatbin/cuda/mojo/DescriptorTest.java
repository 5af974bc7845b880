package io.fatbin.cuda.mojo;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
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
