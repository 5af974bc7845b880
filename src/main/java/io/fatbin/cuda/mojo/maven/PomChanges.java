package io.fatbin.cuda.mojo.maven;

import java.io.File;
import java.util.HashMap;
import java.util.Map;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.MavenProject;

/** Warns when a module's pom, or a parent's, has changed since Maven read it. */
public final class PomChanges {
  private final Map<File, Long> times = new HashMap<>();
  private final Log log;

  public PomChanges(MavenProject project, Log log) {
    this.log = log;
    for (MavenProject each = project;
        each != null && each.getFile() != null;
        each = each.getParent()) {
      times.put(each.getFile(), each.getFile().lastModified());
    }
  }

  public void report() {
    for (Map.Entry<File, Long> pom : times.entrySet()) {
      long now = pom.getKey().lastModified();
      if (pom.setValue(now) != now) {
        log.warn(pom.getKey() + " has changed. Start cuda:watch again to use its new settings.");
      }
    }
  }
}
