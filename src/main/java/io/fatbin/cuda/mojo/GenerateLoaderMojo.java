package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.DirectorySync;
import io.fatbin.cuda.artifact.jar.LoaderTemplate;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.mojo.maven.ImportResolver;
import io.fatbin.cuda.mojo.parameters.CudaParameters;
import io.fatbin.cuda.mojo.parameters.ParameterValues;
import io.fatbin.cuda.mojo.parameters.RequestReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Generates a Java class that loads what embed packs. */
@Mojo(name = "generate-loader", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
public final class GenerateLoaderMojo extends CudaParameters {
  /** The class's full name. By default org.example:fast-math gets org.example.FastMathLoader. */
  @Parameter(property = "cuda.loaderClass")
  @Nullable String loaderClass;

  /** Also runs with skip, because the module's Java code needs the class to compile. */
  @Override
  public void execute() throws MojoFailureException {
    CudaMojo.translateErrors(this::generate);
  }

  private void generate() throws IOException {
    if (!ImportResolver.isJava(project)) {
      return;
    }
    Project module = new RequestReader(this).project();
    String name =
        ParameterValues.text("loaderClass", loaderClass, LoaderTemplate.defaultName(module));
    Path folder =
        module.directory().resolve(module.buildDirectory()).resolve("generated-sources/cuda");
    DirectorySync sync =
        new DirectorySync(module, "loader-" + execution.getExecutionId().replace('/', '_'), folder);
    String stamp = name + module.id() + pluginVersion();
    sync.update(stamp, () -> List.of(LoaderTemplate.source(module, name)));
    project.addCompileSourceRoot(folder.toString());
  }
}
