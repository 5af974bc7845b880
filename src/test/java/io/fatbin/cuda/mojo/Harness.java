package io.fatbin.cuda.mojo;

import io.fatbin.cuda.mojo.parameters.CudaParameters;
import io.fatbin.cuda.testkit.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.logging.SystemStreamLog;
import org.apache.maven.plugin.testing.MojoRule;
import org.apache.maven.project.MavenProject;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;

/** Configures goals from a pom with the Maven Plugin Testing Harness, and keeps their log. */
public abstract class Harness {
  @Rule public final MojoRule rule = new MojoRule();
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  public final List<String> log = new ArrayList<>();

  public Path basedir() {
    return temporary.getRoot().toPath();
  }

  public CudaParameters mojo(String goal, String configuration) throws Exception {
    Disk.write(
        basedir().resolve("pom.xml"),
        """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>g</groupId><artifactId>app</artifactId><version>1</version><packaging>pom</packaging>
          <build><plugins><plugin>
            <groupId>io.fatbin</groupId><artifactId>cuda-maven-plugin</artifactId><version>0</version>
            <configuration><cacheDirectory>%s</cacheDirectory>%s</configuration>
          </plugin></plugins></build>
        </project>
        """
            .formatted(Path.of("target", "test-cache").toAbsolutePath(), configuration));
    MavenProject project = rule.readMavenProject(basedir().toFile());
    CudaParameters mojo = (CudaParameters) rule.lookupConfiguredMojo(project, goal);
    mojo.setLog(
        new SystemStreamLog() {
          @Override
          public void info(CharSequence line) {
            log.add(line.toString());
          }
        });
    return mojo;
  }
}
