package io.fatbin.cuda.mojo.parameters;

import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Spelling;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.model.io.xpp3.MavenXpp3Writer;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.plugin.descriptor.Parameter;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/** Reports misspelled parameters in properties and configuration, which Maven would ignore. */
public final class ParameterNameCheck {
  private static final String PREFIX = "cuda.";

  private final CudaParameters mojo;
  private final Set<String> known = new HashSet<>();
  private final Set<String> injected = new HashSet<>();

  private ParameterNameCheck(CudaParameters mojo) {
    this.mojo = mojo;
  }

  public static void check(CudaParameters mojo) throws IOException {
    ParameterNameCheck names = new ParameterNameCheck(mojo);
    PluginDescriptor descriptor = mojo.descriptor();
    for (MojoDescriptor goal : descriptor.getMojos()) {
      for (Parameter parameter : goal.getParameters()) {
        (parameter.isEditable() ? names.known : names.injected).add(parameter.getName());
      }
    }
    names.checkProperties(mojo.session.getUserProperties());
    names.checkProperties(mojo.session.getSystemProperties());
    names.checkProperties(mojo.project.getProperties());
    Plugin plugin = mojo.project.getPlugin(descriptor.getPluginLookupKey());
    if (plugin == null && mojo.project.getPluginManagement() != null) {
      plugin =
          mojo.project.getPluginManagement().getPluginsAsMap().get(descriptor.getPluginLookupKey());
    }
    if (plugin != null) {
      names.checkElements(plugin.getConfiguration());
      for (PluginExecution execution : plugin.getExecutions()) {
        names.checkElements(execution.getConfiguration());
      }
    }
  }

  private void checkProperties(Properties properties) throws IOException {
    for (String property : properties.stringPropertyNames()) {
      if (property.startsWith(PREFIX) && !known.contains(property.substring(PREFIX.length()))) {
        Optional<String> meant = Spelling.closest(property.substring(PREFIX.length()), known);
        if (meant.isPresent() && !isReferredTo(property)) {
          throw new BuildException(
              "The property %s is no parameter.%s\n"
                  + "If it is a property of your own, give it another name.",
              property, Spelling.hint(meant.map(name -> PREFIX + name)));
        }
      }
    }
  }

  /** A property that a pom of the build uses is the user's own, whatever it looks like. */
  private boolean isReferredTo(String property) throws IOException {
    for (MavenProject module :
        Objects.requireNonNullElse(mojo.session.getAllProjects(), mojo.session.getProjects())) {
      for (MavenProject pom = module; pom != null; pom = pom.getParent()) {
        StringWriter text = new StringWriter();
        new MavenXpp3Writer().write(text, pom.getOriginalModel());
        if (text.toString().contains("${" + property + "}")) {
          return true;
        }
      }
    }
    return false;
  }

  private void checkElements(@Nullable Object configuration) {
    Set<String> seen = new HashSet<>();
    for (Xpp3Dom element :
        configuration instanceof Xpp3Dom dom ? dom.getChildren() : new Xpp3Dom[0]) {
      String name = element.getName();
      if (!known.contains(name) && !injected.contains(name)) {
        Optional<String> meant = Spelling.closest(name.replaceFirst("^cuda\\.", ""), known);
        String unknown = "<" + name + "> in the plugin's <configuration> is no parameter.";
        if (meant.isPresent()) {
          throw new BuildException(unknown + Spelling.hint(meant.map(each -> "<" + each + ">")));
        }
        mojo.reporter("").warnOnce(unknown + " cuda:help -Ddetail lists them.");
      } else if (!seen.add(name)) {
        throw new BuildException(
            "<%s> stands twice in one <configuration>, and Maven reads only one. Join them.", name);
      }
    }
  }
}
