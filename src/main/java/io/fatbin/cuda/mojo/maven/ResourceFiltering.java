package io.fatbin.cuda.mojo.maven;

import java.util.Objects;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Build;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.model.PluginManagement;
import org.apache.maven.model.Resource;
import org.apache.maven.project.MavenProject;

/**
 * Binds Maven's resources goal in the {@code cuda} modules that filter resources. As a part of the
 * packaging, it would slow every other module's build.
 */
public final class ResourceFiltering extends AbstractMavenLifecycleParticipant {
  private static final String ARTIFACT = "maven-resources-plugin";
  private static final String KEY = Plugin.constructKey("org.apache.maven.plugins", ARTIFACT);
  private static final String VERSION = "3.3.1";
  private static final String GOAL = "resources";

  @Override
  public void afterProjectsRead(MavenSession session) {
    for (MavenProject project : session.getProjects()) {
      if (DependencyResolver.TYPE.equals(project.getPackaging())
          && project.getResources().stream().anyMatch(Resource::isFiltering)) {
        bind(pluginOf(project.getBuild()));
      }
    }
  }

  private static Plugin pluginOf(Build build) {
    Plugin plugin = build.getPluginsAsMap().get(KEY);
    if (plugin == null) {
      PluginManagement management = build.getPluginManagement();
      Plugin managed = management == null ? null : management.getPluginsAsMap().get(KEY);
      plugin = managed == null ? new Plugin() : managed.clone();
      plugin.setArtifactId(ARTIFACT);
      build.addPlugin(plugin);
      build.flushPluginMap();
    }
    plugin.setVersion(Objects.toString(plugin.getVersion(), VERSION));
    return plugin;
  }

  private static void bind(Plugin plugin) {
    if (plugin.getExecutions().stream().noneMatch(each -> each.getGoals().contains(GOAL))) {
      PluginExecution execution = new PluginExecution();
      execution.setId("cuda-resources");
      execution.addGoal(GOAL);
      execution.setConfiguration(plugin.getConfiguration());
      plugin.addExecution(execution);
    }
  }
}
