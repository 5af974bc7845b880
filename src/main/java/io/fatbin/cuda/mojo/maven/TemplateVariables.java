package io.fatbin.cuda.mojo.maven;

import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.maven.artifact.versioning.ArtifactVersion;
import org.apache.maven.artifact.versioning.DefaultArtifactVersion;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.jspecify.annotations.Nullable;

/**
 * The values of a template's variables: Maven's properties, and those that CMake's project sets.
 */
public record TemplateVariables(
    MavenSession session, MavenProject module, MojoExecution execution) {
  public Optional<String> value(String name) {
    for (Properties properties :
        List.of(
            session.getUserProperties(), module.getProperties(), session.getSystemProperties())) {
      if (properties.containsKey(name)) {
        return Optional.of(properties.getProperty(name));
      }
    }
    ArtifactVersion version = new DefaultArtifactVersion(module.getVersion());
    return Optional.ofNullable(
            switch (name) {
              case "PROJECT_NAME" -> module.getArtifactId();
              case "PROJECT_VERSION" -> module.getVersion();
              case "PROJECT_VERSION_MAJOR" -> version.getMajorVersion();
              case "PROJECT_VERSION_MINOR" -> version.getMinorVersion();
              case "PROJECT_VERSION_PATCH" -> version.getIncrementalVersion();
              default -> name.startsWith("project.") ? ofPom(name) : null;
            })
        .map(Object::toString);
  }

  private @Nullable Object ofPom(String name) {
    try {
      return new PluginParameterExpressionEvaluator(session, execution).evaluate("${" + name + "}");
    } catch (ExpressionEvaluationException _) {
      return null;
    }
  }
}
