package io.fatbin.cuda.process;

import static org.junit.Assert.assertTrue;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The directives are ones that this JVM understands. */
public class JitTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void jvmTakesTheDirectivesFromAnyFolder() throws JMException {
    Jit.stopOptimizing(folder.getRoot().toPath().resolve("my project/a=b/jit.json"));
    ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
    String directives =
        (String)
            ManagementFactory.getPlatformMBeanServer()
                .invoke(commands, "compilerDirectivesPrint", null, null);
    assertTrue(
        directives, directives.contains("Exclude:true") && directives.contains("String.indexOf"));
  }
}
