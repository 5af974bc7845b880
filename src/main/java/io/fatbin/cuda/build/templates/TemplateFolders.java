package io.fatbin.cuda.build.templates;

import io.fatbin.cuda.artifact.ArtifactEntry;
import io.fatbin.cuda.artifact.DirectorySync;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.TreeScanner;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Spelling;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Keeps the files that are made from a module's templates up to date. */
public record TemplateFolders(Project project, Function<String, Optional<String>> variables) {
  private static final String SUFFIX = ".in";

  /** A file is written only if it changes, so nothing else is compiled again. */
  public void generate(Request.Templates templates) throws IOException {
    Path folder = project.directory().resolve(templates.directory()).normalize();
    if (!Files.isDirectory(folder)) {
      throw new BuildException(
          "templateDirectory names %s, and there is no such folder.%s",
          templates.directory(),
          Spelling.hint(Spelling.closest(templates.directory(), project.directory())));
    }
    File target = project.directory().resolve(project.buildDirectory()).normalize().toFile();
    TreeScanner scanner =
        new TreeScanner(folder, inner -> inner.getName().startsWith(".") || inner.equals(target));
    Digest all = new Digest();
    List<ArtifactEntry> files = new ArrayList<>();
    for (String name : scanner.names(TemplateFolders::isTemplate)) {
      byte[] bytes =
          new Template(templates.directory().resolve(name).toString(), variables)
              .fill(Files.readAllBytes(folder.resolve(name)));
      all.add(name).add(HexFormat.of().formatHex(bytes));
      files.add(
          new ArtifactEntry(
              templates.prefix() + name.substring(0, name.length() - SUFFIX.length()),
              false,
              () -> new ByteArrayInputStream(bytes)));
    }
    new DirectorySync(project, String.valueOf(templates.output().getFileName()), templates.output())
        .update(all.finish(), () -> files);
  }

  /** Those of CMake's own files, pkg-config and Doxygen often lie beside the others. */
  private static boolean isTemplate(String name) {
    return name.endsWith(SUFFIX)
        && !name.matches(
            "(.*/)?(\\.[^/]*|[^/]*\\.(cmake|pc)\\.in|(Doxyfile|Makefile|MANIFEST)\\.in)");
  }
}
