package io.fatbin.cuda.mojo.maven;

import io.fatbin.cuda.engine.exec.JobSlots;
import io.fatbin.cuda.engine.exec.MemoryPressure;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.maven.execution.MavenSession;
import org.eclipse.aether.SessionData;

/**
 * What all modules of one Maven build share. A reactor may load the plugin more than once, so this
 * lives in the session, as types of the JDK.
 */
public final class ReactorState {
  private final SessionData data;

  public ReactorState(MavenSession session) {
    data = session.getRepositorySession().getData();
  }

  /** A text that no other build has. */
  public String id() {
    return shared(
        "id", String.class, Long.toHexString(new Random().nextLong()) + System.currentTimeMillis());
  }

  /** The first module that builds sets the limit. */
  public JobSlots slots(int jobs) {
    return new JobSlots(
        shared("permits", Semaphore.class, new Semaphore(jobs, true)),
        shared("running", AtomicInteger.class, new AtomicInteger()),
        new MemoryPressure(Path.of("/"))::isShort);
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
