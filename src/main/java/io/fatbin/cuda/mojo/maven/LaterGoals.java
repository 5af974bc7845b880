package io.fatbin.cuda.mojo.maven;

import io.fatbin.cuda.build.errors.IoErrors;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/**
 * Runs a callback after each of the module's later goals, of whichever plugin. Maven has no other
 * hook for a plugin that is not an extension than the build's one listener, so that is wrapped.
 */
public final class LaterGoals {
  /** What is done after a goal. */
  @FunctionalInterface
  public interface Callback {
    /** The phase is that goal's, or empty if it was named on the command line. */
    void run(String phase) throws IOException;
  }

  private LaterGoals() {}

  /** Runs a callback after the running goal, and after each later one that succeeds. */
  public static void afterEach(MavenSession session, MavenProject module, Callback callback) {
    listen(
        session,
        "mojoSucceeded",
        event -> {
          if (module.equals(event.getProject())) {
            String phase = Objects.toString(event.getMojoExecution().getLifecyclePhase(), "");
            IoErrors.explain(() -> callback.run(phase));
          }
        });
  }

  /** Runs something when the whole build ends, whether or not it has succeeded. */
  public static void atEnd(MavenSession session, Runnable action) {
    listen(session, "sessionEnded", _ -> action.run());
  }

  private static void listen(MavenSession session, String kind, Consumer<ExecutionEvent> action) {
    MavenExecutionRequest request = session.getRequest();
    // All threads of a parallel build share the request.
    synchronized (request) {
      ExecutionListener earlier = request.getExecutionListener();
      InvocationHandler handler =
          (_, method, arguments) -> {
            if (method.getName().equals(kind) && arguments[0] instanceof ExecutionEvent event) {
              action.accept(event);
            }
            return earlier == null ? null : method.invoke(earlier, arguments);
          };
      Class<?>[] types = {ExecutionListener.class};
      Object listener = Proxy.newProxyInstance(LaterGoals.class.getClassLoader(), types, handler);
      request.setExecutionListener((ExecutionListener) listener);
    }
  }
}
