package io.fatbin.cuda.artifact.jar;

import io.fatbin.cuda.artifact.ArtifactEntry;
import io.fatbin.cuda.artifact.ZipContents;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.ClasspathText;
import java.io.IOException;
import javax.lang.model.SourceVersion;
import org.codehaus.plexus.util.StringUtils;

/** Generates the Java class that loads a jar's native libraries and device images at run time. */
public final class LoaderTemplate {
  private LoaderTemplate() {}

  /** The loader's default name: org.example.FastMathLoader for org.example:fast-math. */
  public static String defaultName(Project project) {
    String[] id = project.id().split(":", 2);
    StringBuilder name = new StringBuilder();
    for (String part : id[0].replace('-', '_').split("\\.+")) {
      name.append(SourceVersion.isName(part) ? part : "_" + part + "_").append('.');
    }
    name.append(Character.isDigit(id[1].charAt(0)) ? "_" : "");
    for (String word : id[1].split("[-._]+")) {
      name.append(StringUtils.capitalise(word));
    }
    return name + "Loader";
  }

  /** The source file of a class, named by its path. */
  public static ArtifactEntry source(Project project, String className) throws IOException {
    if (!SourceVersion.isName(className)) {
      throw BuildException.badValue(
          "loaderClass", className, "a class's full name, such as org.example.Kernels");
    }
    int dot = className.lastIndexOf('.');
    String packageLine = dot < 0 ? "" : "package " + className.substring(0, dot) + ";\n";
    String text =
        ClasspathText.text(LoaderTemplate.class, "Loader.java.txt")
            .replace("package @PACKAGE@;\n", packageLine)
            .replace("@CLASS@", className.substring(dot + 1))
            .replace("@MODULE@", project.id())
            .replace("@FOLDER@", ZipContents.recordFolder(project));
    return ArtifactEntry.ofText(className.replace('.', '/') + ".java", text);
  }
}
