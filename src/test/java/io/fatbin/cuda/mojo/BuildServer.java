package io.fatbin.cuda.mojo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.mojo.parameters.CudaParameters;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Map;
import org.apache.maven.plugin.MojoFailureException;
import org.junit.runner.Description;
import org.junit.runners.model.Statement;

/**
 * A JVM with its own variables and locale that runs build after build, each in a fraction of the
 * time that Maven takes to start.
 */
public final class BuildServer implements AutoCloseable {
  private static final String ANSWER = "answer:";

  private final Process process;
  private final BufferedReader answers;

  public BuildServer(Map<String, String> variables) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            BuildServer.class.getName());
    builder.environment().putAll(variables);
    process = builder.redirectErrorStream(true).start();
    answers = process.inputReader(UTF_8);
  }

  /** Runs the goal link, and returns its summary line or its failure. */
  public String link(Path module, Path cache, String configuration) throws IOException {
    process
        .getOutputStream()
        .write((module + "\t" + cache + "\t" + configuration + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    StringBuilder said = new StringBuilder();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith(ANSWER)) {
        return line.substring(ANSWER.length());
      }
      said.append(line).append('\n');
    }
    throw new AssertionError("The server has ended:\n" + said);
  }

  @Override
  public void close() {
    process.destroy();
  }

  /** Serves the lines of its standard input. */
  public static void main(String[] arguments) throws Throwable {
    Builder builder = new Builder();
    Statement serving =
        new Statement() {
          @Override
          public void evaluate() throws Exception {
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
              System.out.println(ANSWER + builder.link(line.split("\t")).replace('\n', ' '));
            }
          }
        };
    builder.rule.apply(serving, Description.EMPTY).evaluate();
  }

  private static final class Builder extends Harness {
    private Path module;

    @Override
    public Path basedir() {
      return module;
    }

    String link(String[] request) throws Exception {
      module = Path.of(request[0]);
      log.clear();
      CudaParameters mojo = mojo("link", request[2]);
      rule.setVariableValueToObject(mojo, "cacheDirectory", request[1]);
      try {
        mojo.execute();
        return log.getLast();
      } catch (MojoFailureException e) {
        return "Failed: " + e.getMessage();
      }
    }
  }
}
