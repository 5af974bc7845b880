package io.fatbin.cuda.artifact;

import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.support.BuildException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lists the headers that a module publishes. */
public final class PublicHeaders {
  private final Project project;
  private final Map<String, Path> files = new TreeMap<>();

  private PublicHeaders(Project project) {
    this.project = project;
  }

  /** The files of all executions, by their names below {@code include}. */
  public static Map<String, Path> of(Project project, List<Request.Sources> executions) {
    PublicHeaders headers = new PublicHeaders(project);
    for (Request.Sources sources : executions) {
      Request.Templates templates = sources.templates();
      for (Path folder : sources.publicHeaders()) {
        headers.add(folder, folder, "");
        if (templates != null && folder.startsWith(templates.directory())) {
          headers.add(
              folder,
              templates
                  .output()
                  .resolve(templates.prefix())
                  .resolve(templates.directory().relativize(folder))
                  .normalize(),
              templates.prefix());
        } else if (templates != null && templates.directory().startsWith(folder)) {
          headers.add(folder, templates.output(), folder.relativize(templates.directory()) + "/");
        }
      }
    }
    return headers.files;
  }

  /** The usual folder is published whole. Any other may also hold sources and build files. */
  private void add(Path named, Path folder, String prefix) {
    boolean whole = named.equals(Project.PUBLIC_HEADERS);
    for (String name : ArtifactEntry.namesIn(project.directory().resolve(folder))) {
      Path file = folder.resolve(name);
      boolean built =
          file.normalize().startsWith(project.buildDirectory())
              && !folder.startsWith(project.buildDirectory());
      if (whole
          || (!built
              && (Language.isHeader(name) || name.matches("([^./][^/]*/)*[a-z_][a-z0-9_]*")))) {
        Path other = files.put(prefix + name, file);
        if (other != null && !other.equals(file)) {
          throw new BuildException(
              "Both %s and %s would be published as include/%s.\n"
                  + "Rename one, or change publicHeaderDirectories.",
              other, file, prefix + name);
        }
      }
    }
  }
}
