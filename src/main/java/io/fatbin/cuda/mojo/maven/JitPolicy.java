package io.fatbin.cuda.mojo.maven;

import io.fatbin.cuda.process.Jit;
import java.nio.file.Path;
import java.util.Set;
import org.apache.maven.execution.MavenSession;

/** Decides whether a build is faster without the JVM's optimizing compiler. */
public final class JitPolicy {
  /** With more, the JIT compiler's share of the machine is small. */
  private static final int FEW_CORES = 4;

  private JitPolicy() {}

  /** Stops that compiler, once for a build, if the jobs will need the cores that it takes. */
  public static void apply(MavenSession session, int jobs, Path stateDirectory) {
    if (Runtime.getRuntime().availableProcessors() <= Math.min(jobs, FEW_CORES)
        && new ReactorState(session).firstTime("the jobs need all cores")
        && isOnlyForCuda(session)) {
      Thread.ofPlatform()
          .daemon()
          .start(() -> Jit.stopOptimizing(stateDirectory.resolve("jit.json")));
    }
  }

  /** Whether the JVM ends with this build, and has no long work in Java, such as javac's. */
  private static boolean isOnlyForCuda(MavenSession session) {
    return System.getProperty("sun.java.command", "")
            .startsWith("org.codehaus.plexus.classworlds.launcher.Launcher")
        && System.getProperty("mvnd.home") == null
        && session.getGoals().stream().noneMatch(goal -> goal.contains(":"))
        && session.getProjects().stream()
            .allMatch(
                project -> Set.of("pom", DependencyResolver.TYPE).contains(project.getPackaging()));
  }
}
