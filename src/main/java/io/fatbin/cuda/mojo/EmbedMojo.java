package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.Mirror;
import io.fatbin.cuda.artifact.jar.ClassifiedJar;
import io.fatbin.cuda.artifact.jar.Embedding;
import io.fatbin.cuda.artifact.jni.NativeClasses;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Embedded;
import io.fatbin.cuda.model.Emit;
import io.fatbin.cuda.model.Mode;
import io.fatbin.cuda.model.OutputType;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Reporter;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Words;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Links, and puts the library or the device images among the classes, so that tests see them. */
@Mojo(name = "embed", defaultPhase = LifecyclePhase.PROCESS_CLASSES, threadSafe = true)
public final class EmbedMojo extends CudaMojo {
  @Override
  void run(ModuleBuild build) throws IOException {
    List<Output> outputs =
        build.outputs().stream()
            .filter(
                output ->
                    build.executions().embeds(output.request())
                        && isFit(output.request(), build.reporter()))
            .toList();
    build.buildEmbedded(outputs);
    Project module = build.project();
    Embedding embedding = new Embedding(module, build.plan(), outputs);
    Set<String> classifiers = outputs.stream().map(Output::classifier).collect(Collectors.toSet());
    if (classifiers.size() > 1) {
      throw new BuildException(
          "The executions that embed have different classifiers, but a module has one jar.\n"
              + "Give them all the same, or make a module for each.");
    }
    String classifier = String.join("", classifiers);
    boolean checked =
        !embedding.libraries().isEmpty()
            && outputs.stream().allMatch(output -> output.request().publishing().jniCheck());
    if (checked) {
      checkNativeMethods(module, embedding);
    }
    Path classes = Path.of(project.getBuild().getOutputDirectory());
    boolean changed =
        new Mirror(module, "classes", classes)
            .update(
                embedding.stamp() + classifier,
                () -> classifier.isEmpty() ? embedding.entries() : List.of());
    if (changed) {
      // The jar plugin looks for newer files, and would not notice one that is gone.
      Files.deleteIfExists(jar(module, ""));
    }
    boolean ownCopy = !classifier.isEmpty() || !embedding.expected().isEmpty();
    new Mirror(module, "test-classes", Path.of(project.getBuild().getTestOutputDirectory()))
        .update(
            embedding.stamp() + ownCopy, () -> ownCopy ? embedding.entriesForTests() : List.of());
    if (!classifier.isEmpty()) {
      publish(classifier, new ClassifiedJar(module, jar(module, "-" + classifier), embedding));
    }
    if (!embedding.expected().isEmpty()) {
      build
          .reporter()
          .infoOnce(
              "Not in the jar, and needed where it runs: " + Words.join(embedding.expected()));
    }
  }

  /** Only the main jar shows what the module means to publish, and any later goal may write it. */
  private void publish(String classifier, ClassifiedJar jar) throws IOException {
    if (Publication.isAwaited(
        session,
        project,
        use -> "jar".equals(use.getType()) && classifier.equals(use.getClassifier()))) {
      Publication.attach(
          project, "jar", classifier, jar.stage(Path.of(project.getBuild().getOutputDirectory())));
    }
    LaterGoals.afterEach(
        session,
        project,
        phase -> {
          File main = project.getArtifact().getFile();
          if (main != null && main.isFile() && main.getName().endsWith(".jar")) {
            jar.follow(main.toPath());
            Publication.attach(project, "jar", classifier, jar.file());
          } else if (phase.matches("install|deploy")) {
            throw new BuildException(
                "The jar with the classifier "
                    + classifier
                    + " is made from the main jar, but "
                    + project.getArtifactId()
                    + " has none.\nLet it build a jar without a classifier, or remove classifier.");
          }
        });
  }

  /** The mirror has no files: it only remembers what has passed. */
  private void checkNativeMethods(Project module, Embedding embedding) throws IOException {
    NativeClasses natives = ModuleImports.classes(project);
    new Mirror(module, "jni-check", module.outputDirectory())
        .update(
            embedding.stamp() + natives.stamp(),
            () -> {
              natives.check(embedding.libraries());
              return List.of();
            });
  }

  private Path jar(Project module, String suffix) {
    return module
        .directory()
        .resolve(module.buildDirectory())
        .resolve(project.getBuild().getFinalName() + suffix + ".jar");
  }

  private static boolean isFit(Request request, Reporter reporter) {
    Set<Embedded> kinds = request.publishing().embed();
    Request.Pipeline pipeline = request.pipeline();
    if (kinds.contains(Embedded.LIBRARY) && request.linking().type() != OutputType.SHARED) {
      throw new BuildException(
          "Java loads only shared libraries, but the outputType of "
              + request.name()
              + " is "
              + Words.of(request.linking().type())
              + ".\nSet it to shared, or take embed out of that execution.");
    }
    boolean fit =
        kinds.contains(Embedded.LIBRARY)
            ? pipeline.complete()
            : pipeline.mode() != Mode.HOST_ONLY
                && (pipeline.emit() == Emit.BINARY || kinds.equals(Set.of(Embedded.PTX)));
    if (!fit) {
      reporter.warnOnce(
          request.name()
              + " is not embedded: mode="
              + Words.of(pipeline.mode())
              + " and emit="
              + Words.of(pipeline.emit())
              + " do not make it.");
    }
    return fit;
  }
}
