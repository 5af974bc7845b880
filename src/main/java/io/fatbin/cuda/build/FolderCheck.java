package io.fatbin.cuda.build;

import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Reporter;
import io.fatbin.cuda.support.Spelling;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reports the folders that a pom names and that are missing. Compilers would pass over them. */
public final class FolderCheck {
  private FolderCheck() {}

  static void check(Project project, Request request, Reporter reporter) {
    for (Path folder : request.sources().publicHeaders()) {
      if (!folder.equals(Project.PUBLIC_HEADERS)) {
        require(project, "publicHeaderDirectories", folder);
      }
    }
    for (Path folder : request.compilation().includeDirectories()) {
      require(project, "includeDirectories", folder);
    }
    // The list may hold the folders of several systems. A library that is in none is an error.
    for (Path folder : request.linking().libraryDirectories()) {
      if (isMissing(project, folder)) {
        if (Spelling.closest(folder, project.directory()).isPresent()) {
          require(project, "libraryDirectories", folder);
        }
        reporter.warnOnce(complaint("libraryDirectories", folder));
      }
    }
  }

  public static void require(Project project, String parameter, Path folder) {
    if (isMissing(project, folder)) {
      throw new BuildException(
          complaint(parameter, folder)
              + Spelling.hint(Spelling.closest(folder, project.directory())));
    }
  }

  private static String complaint(String parameter, Path folder) {
    return parameter + " names " + folder + ", and there is no such folder.";
  }

  /** One in a build directory, be it another module's, may be made in a later phase. */
  private static boolean isMissing(Project project, Path folder) {
    return !Files.isDirectory(project.directory().resolve(folder))
        && !("/" + folder + "/").contains("/" + project.buildDirectory().getFileName() + "/");
  }
}
