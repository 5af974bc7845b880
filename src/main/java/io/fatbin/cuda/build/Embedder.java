package io.fatbin.cuda.build;

import io.fatbin.cuda.artifact.DirectorySync;
import io.fatbin.cuda.artifact.jar.ClassifiedJar;
import io.fatbin.cuda.artifact.jar.JarResources;
import io.fatbin.cuda.artifact.jar.PrebuiltLibraries;
import io.fatbin.cuda.artifact.jni.NativeClasses;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.Embedded;
import io.fatbin.cuda.model.options.Emit;
import io.fatbin.cuda.model.options.Mode;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.EnumNames;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.support.Reporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Puts a Java module's native code among its classes, and prepares its classified jars.
 *
 * @param finalName the main jar's name, without the extension
 */
public record Embedder(ModuleBuild build, String finalName, Path classes) {
  /** Builds and embeds. Returns the jars that are to follow the main one, by classifier. */
  public Map<String, ClassifiedJar> embed(Path testClasses) throws IOException {
    Map<String, ClassifiedJar> classified = new LinkedHashMap<>();
    List<Output> outputs = new ArrayList<>();
    for (Output output : build.outputs()) {
      if (build.executions().embeds(output.request())
          && isFit(output.request(), build.reporter())) {
        outputs.add(output);
      }
    }
    if (!outputs.isEmpty()) {
      build.buildEmbedded(outputs);
    }
    List<PrebuiltLibraries> prebuilt = prebuilt();
    Project module = build.project();
    Map<String, JarResources> jars = new LinkedHashMap<>();
    Set<String> expected = new TreeSet<>();
    Map<String, Set<Platform>> platforms = new LinkedHashMap<>();
    outputs.forEach(each ->
        platforms
            .computeIfAbsent(each.classifier(), _ -> new HashSet<>())
            .add(each.toolchain().platform()));
    prebuilt.forEach(each ->
        platforms.computeIfAbsent(each.classifier(), _ -> new HashSet<>()).add(each.platform()));
    for (String classifier : platforms.keySet()) {
      List<Output> held = heldBy(classifier, outputs);
      JarResources resources =
          new JarResources(
              module,
              build.plan(),
              held,
              prebuilt.stream()
                  .filter(
                      each -> each.classifier().isEmpty() || each.classifier().equals(classifier))
                  .toList());
      // The main jar may leave some methods to the classified ones.
      if (held.stream().allMatch(output -> output.request().publishing().jniCheck())
          && prebuilt.stream().allMatch(each -> each.settings().publishing().jniCheck())
          && (!classifier.isEmpty() || held.size() == outputs.size())) {
        checkNativeMethods(classifier, resources);
      }
      if (!classifier.isEmpty()) {
        classified.put(classifier, new ClassifiedJar(module, jar("-" + classifier), resources));
      }
      expected.addAll(resources.expected());
      jars.put(classifier, resources);
    }
    JarResources none = new JarResources(module, build.plan(), List.of(), List.of());
    JarResources main = jars.getOrDefault("", none);
    if (new DirectorySync(module, "classes", classes).update(main.fingerprint(), main::entries)) {
      // The jar plugin looks for newer files, and would not notice one that is gone.
      Files.deleteIfExists(jar(""));
    }
    String tested = testedClassifier(platforms);
    JarResources ownCopy =
        tested.isEmpty() && main.expected().isEmpty() ? none : jars.getOrDefault(tested, none);
    new DirectorySync(module, "test-classes", testClasses)
        .update(ownCopy.fingerprint(), ownCopy::entriesForTests);
    if (!expected.isEmpty()) {
      String names = Lists.join(expected);
      build.reporter().infoOnce("Not in the jar, and needed where it runs: " + names);
    }
    return classified;
  }

  private void checkNativeMethods(String classifier, JarResources resources) throws IOException {
    if (resources.libraries().isEmpty()) {
      return;
    }
    NativeClasses natives = new NativeClasses(classes);
    Path passed = build.project().stateDirectory().resolve("jni-check" + classifier);
    String fingerprint =
        new Digest().add(resources.fingerprint()).add(natives.fingerprint()).finish();
    if (!AtomicFiles.holds(passed, fingerprint)) {
      for (List<Path> libraries : resources.libraries()) {
        natives.check(libraries);
      }
      AtomicFiles.update(passed, fingerprint);
    }
  }

  private Path jar(String suffix) {
    Project module = build.project();
    return module.directory().resolve(module.buildDirectory()).resolve(finalName + suffix + ".jar");
  }

  /** A classified jar also holds all that the main one does. */
  private static List<Output> heldBy(String classifier, List<Output> outputs) {
    return outputs.stream()
        .filter(output -> output.classifier().isEmpty() || output.classifier().equals(classifier))
        .toList();
  }

  /** The tests get the first classified jar that runs here, if there is one. */
  private static String testedClassifier(Map<String, Set<Platform>> platforms) {
    Platform here =
        Platform.parse(System.getProperty("os.name").split(" ")[0] + "-" + Machine.processor())
            .orElse(null);
    Comparator<Map.Entry<String, Set<Platform>>> order =
        Comparator.comparing(jar -> !jar.getValue().contains(here));
    return platforms.entrySet().stream()
        .min(order.thenComparing(jar -> jar.getKey().isEmpty()))
        .map(Map.Entry::getKey)
        .orElse("");
  }

  /** A folder that several executions share is packed with the settings of the first. */
  private List<PrebuiltLibraries> prebuilt() throws IOException {
    Set<Path> seen = new HashSet<>();
    List<PrebuiltLibraries> all = new ArrayList<>();
    for (Executions.Entry entry : build.executions().entries()) {
      Path folder = entry.request().publishing().prebuilt();
      if (folder != null && build.executions().embeds(entry.request()) && seen.add(folder)) {
        all.addAll(PrebuiltLibraries.of(build.project(), entry.request()));
      }
    }
    return all;
  }

  private static boolean isFit(Request request, Reporter reporter) {
    Set<Embedded> kinds = request.publishing().embed();
    Request.Pipeline pipeline = request.pipeline();
    if (kinds.contains(Embedded.LIBRARY) && request.linking().type() != OutputType.SHARED) {
      throw new BuildException(
          "Java loads only shared libraries, but the outputType of %s is %s.\n"
              + "Set it to shared, or take embed out of that execution.",
          request.name(), EnumNames.of(request.linking().type()));
    }
    boolean fit =
        kinds.contains(Embedded.LIBRARY)
            ? pipeline.complete()
            : pipeline.mode() != Mode.HOST_ONLY
                && (pipeline.emit() == Emit.BINARY || kinds.equals(Set.of(Embedded.PTX)));
    if (!fit) {
      String how =
          "mode=" + EnumNames.of(pipeline.mode()) + " and emit=" + EnumNames.of(pipeline.emit());
      reporter.warnOnce(request.name() + " is not embedded: " + how + " do not make it.");
    }
    return fit;
  }
}
