package io.fatbin.cuda.mojo;

import io.fatbin.cuda.engine.LocaleEncoding;
import io.fatbin.cuda.model.BuildException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import org.apache.maven.plugin.MojoFailureException;

/** What every goal does around its own work: skipping, and turning errors into Maven's. */
public abstract class CudaMojo extends CudaParameters {
  abstract void run(ModuleBuild build) throws IOException;

  /** Work that may fail. */
  @FunctionalInterface
  interface Work {
    void run() throws IOException;
  }

  /** False if the goal can tell at a glance that it has nothing to do. */
  boolean hasWork() {
    return true;
  }

  /** What a goal does even when it is skipped. */
  void skipped() throws IOException {}

  /** False for a goal that must work before the module's dependencies are built. */
  boolean needsImports() {
    return true;
  }

  @Override
  public final void execute() throws MojoFailureException {
    translateErrors(
        () -> {
          if (new RequestReader(this).skip()) {
            getLog().info("Skipped");
            skipped();
          } else if (isBystander()) {
            getLog().info("This module has no CUDA build");
          } else {
            ParameterNameCheck.check(this);
            if (hasWork()) {
              runUntilSettled();
            }
          }
        });
  }

  /** Each new start has one output less with clang. */
  private void runUntilSettled() throws IOException {
    try {
      run(new ModuleBuild(this));
    } catch (CompilerSelection.Changed again) {
      runUntilSettled();
    }
  }

  static void translateErrors(Work work) throws MojoFailureException {
    try {
      work.run();
    } catch (BuildException e) {
      throw new MojoFailureException(e.getMessage());
    } catch (InvalidPathException e) {
      throw new MojoFailureException(LocaleEncoding.explain(e).getMessage());
    } catch (IOException | UncheckedIOException e) {
      throw new MojoFailureException(
          (e.toString().contains("No space left")
                  ? "The disk is full: "
                  : "A file could not be read or written: ")
              + e,
          e);
    }
  }

  /**
   * A parent pom inherits or declares the plugin, and a goal from the command line visits every
   * module.
   */
  private boolean isBystander() {
    boolean hasSources =
        Files.isDirectory(
            project
                .getBasedir()
                .toPath()
                .resolve(
                    ParameterValues.text("sourceDirectory", sourceDirectory, "src/main/cuda")));
    boolean declared =
        project.getPlugin(execution.getMojoDescriptor().getPluginDescriptor().getPluginLookupKey())
            != null;
    return !hasSources
        && ("pom".equals(project.getPackaging())
            ? !project.getModules().isEmpty()
            : !declared && session.getProjects().size() > 1);
  }
}
