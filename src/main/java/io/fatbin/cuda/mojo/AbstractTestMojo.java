package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.FolderCheck;
import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.build.NativeTests;
import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.fs.TreeScanner;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.TestSettings;
import io.fatbin.cuda.mojo.parameters.ParameterValues;
import io.fatbin.cuda.mojo.parameters.RequestReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugins.annotations.Parameter;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.jspecify.annotations.Nullable;

/** The base of the goals for native tests, with the parameters that they share. */
public abstract class AbstractTestMojo extends CudaMojo {
  private static final String USUAL_FOLDER = "src/test/cuda";

  /** The tests' folder. Each source with a main function is a test; the others serve them all. */
  @Parameter(property = "cuda.testSourceDirectory", defaultValue = USUAL_FOLDER)
  @Nullable String testSourceDirectory;

  /** Patterns for the tests' sources to build. By default all. */
  @Parameter(property = "cuda.testIncludes")
  @Nullable List<@Nullable String> testIncludes;

  /** Patterns for the tests' sources to leave out. */
  @Parameter(property = "cuda.testExcludes")
  @Nullable List<@Nullable String> testExcludes;

  /** Further flags for the tests' sources: nested elements, or one string split at spaces. */
  @Parameter(property = "cuda.testCompilerArgs")
  @Nullable PlexusConfiguration testCompilerArgs;

  /** Whether each source with GoogleTest's or Catch2's cases becomes a program of its own. */
  @Parameter(property = "cuda.testPerSource", defaultValue = "false")
  @Nullable String testPerSource;

  /** Libraries that only the tests link, such as gtest. */
  @Parameter(property = "cuda.testLibraries")
  @Nullable List<@Nullable String> testLibraries;

  /** Packages from conda-forge that only the tests use, such as gtest. */
  @Parameter(property = "cuda.testPackages")
  @Nullable List<@Nullable String> testPackages;

  @Override
  boolean hasWork() {
    Path folder = project.getBasedir().toPath().resolve(folder());
    if (mavenFlag("maven.test.skip")) {
      return false;
    }
    if (!folder().equals(Path.of(USUAL_FOLDER))) {
      FolderCheck.require(new RequestReader(this).project(), "testSourceDirectory", folder());
    }
    return Files.isDirectory(folder)
        && !new TreeScanner(folder, inner -> inner.getName().startsWith("."))
            .names(name -> Language.of(name).isPresent() && !name.matches("(.*/)?\\.[^/]*"))
            .isEmpty();
  }

  List<TestPlan.Program> compile(ModuleBuild build) throws IOException {
    RequestReader reader = new RequestReader(this);
    Request request = reader.request();
    TestSettings settings =
        new TestSettings(
            folder(),
            ParameterValues.list("testIncludes", testIncludes),
            ParameterValues.list("testExcludes", testExcludes),
            reader.arguments().read("testCompilerArgs", testCompilerArgs),
            reader.libraries("testLibraries", testLibraries),
            ParameterValues.packages("testPackages", testPackages),
            values().flag("testPerSource", testPerSource));
    return new NativeTests(build).compile(request, settings, imports(true));
  }

  /** One of the properties that Surefire has made usual. */
  String mavenProperty(String name) {
    String ofPom = project.getProperties().getProperty(name, "");
    String ofSystem = session.getSystemProperties().getProperty(name, ofPom);
    return session.getUserProperties().getProperty(name, ofSystem);
  }

  boolean mavenFlag(String name) {
    return Boolean.parseBoolean(mavenProperty(name).strip());
  }

  final Path folder() {
    return new RequestReader(this)
        .path("testSourceDirectory", values().text("testSourceDirectory", testSourceDirectory));
  }
}
