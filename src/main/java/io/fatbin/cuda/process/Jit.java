package io.fatbin.cuda.process;

import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.support.ClasspathText;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;

/** The just-in-time compilers of the JVM that Maven runs in. */
public final class Jit {
  private Jit() {}

  /**
   * Stops C2, the optimizing compiler, until the JVM ends. It takes seconds of processor time that
   * a build never gets back, since the JVM mostly waits for other programs.
   *
   * @param file where the directives for the JVM are written
   */
  public static void stopOptimizing(Path file) {
    try {
      AtomicFiles.update(file, ClasspathText.text(Jit.class, "jit.json"));
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "compilerDirectivesAdd",
              new Object[] {new String[] {"\"" + file + "\""}},
              new String[] {String[].class.getName()});
    } catch (IOException | JMException | JMRuntimeException _) {
      // The build is then a little slower.
    }
  }
}
