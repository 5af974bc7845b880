package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.DependencyCheck;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.TestPlan;
import io.fatbin.cuda.engine.TreeScanner;
import io.fatbin.cuda.model.Imports;
import io.fatbin.cuda.model.Language;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** What the two goals for native tests share. */
public abstract class TestParameters extends CudaMojo {
  private static final String USUAL_FOLDER = "src/test/cuda";

  /**
   * The folder of the tests. Each source with a main function is one; the others serve them all.
   */
  @Parameter(property = "cuda.testSourceDirectory", defaultValue = USUAL_FOLDER)
  @Nullable String testSourceDirectory;

  /** Libraries that only the tests link, such as gtest. */
  @Parameter(property = "cuda.testLibraries")
  @Nullable List<@Nullable String> testLibraries;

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

  /** Builds the tests; there are none unless the module's code is built whole. */
  List<TestPlan.Program> compile(ModuleBuild build) throws IOException {
    // A module of headers has no output, but its settings still say how to compile.
    Optional<Output> subject =
        build.outputs().isEmpty()
            ? Optional.of(build.outputOf(new RequestReader(this).request()))
            : build.executions().tested(build.outputs());
    if (subject.isEmpty() || !subject.get().request().pipeline().complete()) {
      build
          .reporter()
          .warnOnce("The native tests are left out: they take mode=full and emit=binary.");
      return List.of();
    }
    RequestReader reader = new RequestReader(this);
    List<String> libraries = new ArrayList<>(reader.libraries("testLibraries", testLibraries));
    libraries.addAll(build.plan().libraries(subject.get().request(), Imports.NONE).keySet());
    libraries.remove(subject.get().request().name());
    Imports imports = ImportResolver.prepare(this, build.project(), true);
    DependencyCheck.check(imports.dependencies(), subject.get().toolchain());
    TestPlan plan =
        build.planTests(
            subject.get(), subject.get().request().forTests(folder(), libraries), imports);
    build.run("tests " + subject.get().request().name(), plan.fingerprint(), plan::fill);
    return plan.programs();
  }

  /** One of the properties that Surefire has made usual. */
  String mavenProperty(String name) {
    return session
        .getUserProperties()
        .getProperty(
            name,
            session
                .getSystemProperties()
                .getProperty(name, project.getProperties().getProperty(name, "")));
  }

  boolean mavenFlag(String name) {
    return Boolean.parseBoolean(mavenProperty(name).strip());
  }

  private Path folder() {
    return new RequestReader(this)
        .path(
            "testSourceDirectory",
            ParameterValues.text("testSourceDirectory", testSourceDirectory, USUAL_FOLDER));
  }
}
