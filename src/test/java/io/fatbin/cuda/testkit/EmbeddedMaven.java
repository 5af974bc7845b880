package io.fatbin.cuda.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.support.Lists;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * Runs the real Maven in this JVM, which saves most of its start. Each run has a new container, and
 * loads the plugin anew.
 */
final class EmbeddedMaven {
  private static final Path HOME = Path.of(System.getProperty("it.maven")).getParent().getParent();
  private static ClassLoader core;

  private EmbeddedMaven() {}

  static synchronized ProcessRunner.Exit run(List<String> arguments, Path directory)
      throws IOException {
    Properties before = (Properties) System.getProperties().clone();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    try (PrintStream out = new PrintStream(log, true, UTF_8)) {
      // The outer build's options must not reach this one.
      System.getProperties()
          .keySet()
          .removeIf(name -> name.toString().matches("(maven|cuda)\\..*|test|skipTests|basedir"));
      System.setProperty("maven.home", HOME.toString());
      System.setProperty("maven.multiModuleProjectDirectory", directory.toString());
      Thread.currentThread().setContextClassLoader(core());
      Class<?> cli = core().loadClass("org.apache.maven.cli.MavenCli");
      Object code =
          cli.getMethod(
                  "doMain", String[].class, String.class, PrintStream.class, PrintStream.class)
              .invoke(
                  cli.getConstructor().newInstance(),
                  arguments.toArray(String[]::new),
                  directory.toString(),
                  out,
                  out);
      return new ProcessRunner.Exit((Integer) code, log.toString(UTF_8), "");
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(log.toString(UTF_8), e);
    } finally {
      Thread.currentThread().setContextClassLoader(context);
      System.setProperties(before);
    }
  }

  private static ClassLoader core() throws IOException {
    if (core == null) {
      List<URL> places = new ArrayList<>(List.of(HOME.resolve("conf/logging").toUri().toURL()));
      for (Path file :
          Lists.concat(Disk.files(HOME.resolve("boot")), Disk.files(HOME.resolve("lib")))) {
        if (file.toString().endsWith(".jar")) {
          places.add(file.toUri().toURL());
        }
      }
      core = new URLClassLoader(places.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }
    return core;
  }
}
