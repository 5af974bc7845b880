package io.fatbin.cuda.mojo.maven;

import io.fatbin.cuda.engine.exec.JobSlots;
import io.fatbin.cuda.engine.exec.MemoryPressure;
import io.fatbin.cuda.process.Jit;
import java.nio.file.Path;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.maven.execution.MavenSession;
import org.eclipse.aether.SessionData;

/**
 * What all modules of one Maven build share. A reactor may load the plugin more than once, so this
 * lives in the session, as types of the JDK.
 */
public final class ReactorState {
  /** With more, the JIT compiler's share of the machine is small. */
  private static final int FEW_CORES = 4;

  private final MavenSession session;
  private final SessionData data;

  public ReactorState(MavenSession session) {
    this.session = session;
    data = session.getRepositorySession().getData();
  }

  /** A text that no other build has. */
  public String id() {
    return shared(
        "id", String.class, Long.toHexString(new Random().nextLong()) + System.currentTimeMillis());
  }

  /** The first module that builds sets the limit. */
  public JobSlots slots(int jobs, Path stateDirectory) {
    MemoryPressure memory = new MemoryPressure(Path.of("/"));
    int cores = Runtime.getRuntime().availableProcessors();
    boolean crowded = cores <= Math.min(jobs, FEW_CORES);
    return new JobSlots(
        shared("permits", Semaphore.class, new Semaphore(jobs, true)),
        shared("running", AtomicInteger.class, new AtomicInteger()),
        memory::isShort,
        () -> {
          if (crowded && firstTime("all cores are busy") && isOnlyForCuda()) {
            Thread.ofPlatform()
                .daemon()
                .start(() -> Jit.stopOptimizing(stateDirectory.resolve("jit.json")));
          }
        });
  }

  /** Whether the JVM ends with this build, and has no long work in Java, such as javac's. */
  private boolean isOnlyForCuda() {
    return System.getProperty("sun.java.command", "")
            .startsWith("org.codehaus.plexus.classworlds.launcher.Launcher")
        && System.getProperty("mvnd.home") == null
        && session.getGoals().stream().noneMatch(goal -> goal.contains(":"))
        && session.getProjects().stream()
            .allMatch(
                project -> Set.of("pom", DependencyResolver.TYPE).contains(project.getPackaging()));
  }

  /** Whether this is the first time in the build that somebody asks with this text. */
  boolean firstTime(String text) {
    return data.set("io.fatbin.cuda.said " + text, null, true);
  }

  /** The value that the first to ask has given. */
  public <T> T shared(String name, Class<T> type, T initial) {
    String key = "io.fatbin.cuda." + name;
    data.set(key, null, initial);
    return type.cast(data.get(key));
  }
}
