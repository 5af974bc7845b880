package io.fatbin.cuda.mojo;

import io.fatbin.cuda.artifact.DirectorySync;
import io.fatbin.cuda.artifact.jar.ClassifiedJar;
import io.fatbin.cuda.artifact.jar.JarResources;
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
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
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
    Map<String, JarResources> jars = new LinkedHashMap<>();
    Set<String> expected = new TreeSet<>();
    for (String classifier : outputs.stream().map(Output::classifier).distinct().toList()) {
      List<Output> held = heldBy(classifier, outputs);
      JarResources resources = new JarResources(module, build.plan(), held);
      // The main jar may leave some methods to the classified ones.
      if (held.stream().allMatch(output -> output.request().publishing().jniCheck())
          && (!classifier.isEmpty() || held.size() == outputs.size())) {
        checkNativeMethods(module, classifier, resources);
      }
      if (!classifier.isEmpty()) {
        publish(classifier, new ClassifiedJar(module, jar(module, "-" + classifier), resources));
      }
      expected.addAll(resources.expected());
      jars.put(classifier, resources);
    }
    JarResources none = new JarResources(module, build.plan(), List.of());
    JarResources main = jars.getOrDefault("", none);
    if (new DirectorySync(module, "classes", Path.of(project.getBuild().getOutputDirectory()))
        .update(main.stamp(), main::entries)) {
      // The jar plugin looks for newer files, and would not notice one that is gone.
      Files.deleteIfExists(jar(module, ""));
    }
    String tested = testedClassifier(outputs);
    JarResources ownCopy =
        tested.isEmpty() && main.expected().isEmpty() ? none : jars.getOrDefault(tested, none);
    new DirectorySync(module, "test-classes", Path.of(project.getBuild().getTestOutputDirectory()))
        .update(ownCopy.stamp(), ownCopy::entriesForTests);
    if (!expected.isEmpty()) {
      build
          .reporter()
          .infoOnce("Not in the jar, and needed where it runs: " + Words.join(expected));
    }
  }

  /** A classified jar also holds all that the main one does. */
  private static List<Output> heldBy(String classifier, List<Output> outputs) {
    return outputs.stream()
        .filter(output -> output.classifier().isEmpty() || output.classifier().equals(classifier))
        .toList();
  }

  /** The tests get the first classified jar that runs here, if there is one. */
  private static String testedClassifier(List<Output> outputs) {
    return outputs.stream()
        .min(
            Comparator.comparing(
                    (Output output) ->
                        !output.fill("", "{os.arch}").equals(System.getProperty("os.arch")))
                .thenComparing(output -> output.classifier().isEmpty()))
        .map(Output::classifier)
        .orElse("");
  }

  /** Only the main jar shows what the module means to publish, and any later goal may write it. */
  private void publish(String classifier, ClassifiedJar jar) throws IOException {
    if (ArtifactAttacher.isAwaited(
        session,
        project,
        use -> "jar".equals(use.getType()) && classifier.equals(use.getClassifier()))) {
      ArtifactAttacher.attach(
          project, "jar", classifier, jar.stage(Path.of(project.getBuild().getOutputDirectory())));
    }
    LaterGoals.afterEach(
        session,
        project,
        phase -> {
          File main = project.getArtifact().getFile();
          if (main != null && main.isFile() && main.getName().endsWith(".jar")) {
            jar.follow(main.toPath());
            ArtifactAttacher.attach(project, "jar", classifier, jar.file());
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
  private void checkNativeMethods(Project module, String classifier, JarResources resources)
      throws IOException {
    if (resources.libraries().isEmpty()) {
      return;
    }
    NativeClasses natives = ImportResolver.classes(project);
    new DirectorySync(module, "jni-check" + classifier, module.outputDirectory())
        .update(
            resources.stamp() + natives.stamp(),
            () -> {
              for (List<Path> libraries : resources.libraries()) {
                natives.check(libraries);
              }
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
