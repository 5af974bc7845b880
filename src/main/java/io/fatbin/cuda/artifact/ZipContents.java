package io.fatbin.cuda.artifact;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.driver.link.LinkerWrapper;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.model.BuildRecord;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.Keys;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.gpu.GpuTarget;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files in a module's zip: {@code bin/}, {@code lib/}, {@code include/} and build record. */
public final class ZipContents {
  private final Project project;
  private final List<ArtifactEntry> entries = new ArrayList<>();
  private final Map<Path, ArtifactEntry> shared = new LinkedHashMap<>();
  private final List<Path> inputs = new ArrayList<>();
  private final StringBuilder settings = new StringBuilder();
  private final ModulePlan plan;
  private final List<Output> outputs;

  /** The module's public headers, and these outputs of its plan. */
  public ZipContents(
      Project project,
      ModulePlan plan,
      List<Output> outputs,
      Map<String, Path> headers,
      String version)
      throws IOException {
    this.project = project;
    this.plan = plan;
    this.outputs = outputs;
    settings.append(platform(outputs));
    entries.add(record(BuildRecord.PATH));
    boolean linked = false;
    for (Output output : outputs) {
      Request.Linking linking = output.request().linking();
      String name = linking.type().path(output.request().name()).toString();
      Path file = project.directory().resolve(output.binary(project));
      if (linking.type() == OutputType.STATIC) {
        add(name, output.binary(project));
      } else {
        linked = true;
        inputs.add(output.binary(project));
        ArtifactEntry entry = ArtifactEntry.ofBinary(name, file, linking.flags());
        entries.add(entry);
        settings.append(linking.flags());
        if (linking.type() == OutputType.SHARED) {
          shared.put(file, entry);
        }
      }
    }
    for (Path library : linked ? plan.imports().sharedLibraries() : List.<Path>of()) {
      Path file = project.directory().resolve(library);
      inputs.add(library);
      shared.put(file, ArtifactEntry.ofFile("", file));
    }
    headers.forEach((name, file) -> add("include/" + name, file));
    settings.append(headers.keySet());
    List<Dependency> dependencies = plan.imports().dependencies();
    entries.addAll(
        new CMakePackage(project, version, dependencies).entries(planned(), !headers.isEmpty()));
    settings.append(version).append(dependencies.stream().map(Dependency::id).toList());
  }

  private static String platform(List<Output> outputs) {
    List<String> platforms =
        outputs.stream().map(each -> each.toolchain().platform().toString()).distinct().toList();
    if (platforms.size() > 1) {
      throw new BuildException(
          "One zip cannot hold binaries for %s.\n"
              + "Set classifier to {os}-{arch}, which gives each platform its own.",
          Lists.join(platforms));
    }
    return platforms.isEmpty() ? "any" : platforms.getFirst();
  }

  /** The build record, which is written once the binaries have been built. */
  private ArtifactEntry record(String name) {
    return new ArtifactEntry(
        name, false, () -> ArtifactEntry.ofText(name, recordText()).content().open());
  }

  private String recordText() throws IOException {
    List<BuildRecord.Binary> binaries = new ArrayList<>();
    for (Output output : outputs) {
      Request.Linking linking = output.request().linking();
      Path path = linking.type().path(output.request().name());
      Path file = project.directory().resolve(output.binary(project));
      binaries.add(describe(output, path, plan, LinkerWrapper.lacksPtx(linking, file)));
    }
    return new BuildRecord(platform(outputs), binaries).text();
  }

  /** An output's part of a build record. */
  public static BuildRecord.Binary describe(
      Output output, Path path, ModulePlan plan, boolean lacksPtx) {
    Request request = output.request();
    Toolchain toolchain = output.toolchain();
    boolean archive = request.linking().type() == OutputType.STATIC;
    // OpenMP's device link leaves no PTX.
    boolean cubinsOnly = lacksPtx || request.toolchain().openmp();
    List<String> archs = new ArrayList<>();
    if (!archive || plan.hasDeviceCode(request)) {
      for (GpuTarget target : toolchain.targets()) {
        archs.add((cubinsOnly ? new GpuTarget(target.arch(), true, false) : target).toString());
      }
    }
    return new BuildRecord.Binary(
        path,
        List.copyOf(archs),
        toolchain.toolkit().vendor().recordedVersion(toolchain.toolkit()),
        toolchain.compiler().title(),
        request.linking().runtime(),
        request.isRelocatable() && !(archive && request.linking().deviceLink()),
        request.linking().libraries().stream()
            .map(name -> name.substring(name.lastIndexOf('/') + 1))
            .toList(),
        request.thirdParty().packages());
  }

  /** A hash of all that determines the contents, except for the bytes of the input files. */
  public String fingerprint() {
    return new Digest().add(Keys.of(planned())).add(settings.toString()).addAll(inputs).finish();
  }

  /** All that the record follows from, besides the binaries. */
  private List<BuildRecord.Binary> planned() {
    List<BuildRecord.Binary> binaries = new ArrayList<>();
    for (Output output : outputs) {
      binaries.add(
          describe(
              output,
              output.request().linking().type().path(output.request().name()),
              plan,
              false));
    }
    return binaries;
  }

  private String fingerprintWithFiles() {
    return fingerprint()
        + Fingerprint.ofStamps(inputs.stream().map(project.directory()::resolve).toList());
  }

  /** The job that writes the zip. */
  public JavaTask zip(Path zip) {
    return new JavaTask(
        new Label("pack", String.valueOf(zip.getFileName()), ""),
        fingerprint(),
        inputs,
        List.of(zip),
        files -> {
          UnixZip.write(files.getFirst(), entries());
          return "";
        });
  }

  /** Lays the contents out in a folder, which it returns. Their binaries must have been built. */
  public Path stage(String classifier) throws IOException {
    String name = classifier.isEmpty() ? "stage" : "stage-" + classifier;
    Path folder = project.directory().resolve(project.outputDirectory()).resolve(name);
    new DirectorySync(project, name, folder).update(fingerprintWithFiles(), this::entries);
    return folder;
  }

  /**
   * Writes the small file that Java builds resolve for the zip, and returns it. Gradle puts it on
   * the class path and into fat jars, so it is a zip too, with the record under a name of its own.
   */
  public Path standIn(String classifier) throws IOException {
    String suffix = classifier.isEmpty() ? "" : "-" + classifier;
    String name = "stand-in" + suffix + ".cuda";
    Path folder = project.directory().resolve(project.outputDirectory());
    ArtifactEntry entry = record(recordFolder(project) + "cuda-build" + suffix + ".json");
    ArtifactEntry zip =
        ArtifactEntry.ofDraft(name, project, draft -> UnixZip.write(draft, List.of(entry)));
    new DirectorySync(project, name, folder)
        .update(entry.name() + fingerprintWithFiles(), () -> List.of(zip));
    return folder.resolve(name);
  }

  /** Where a module's build records lie on a class path. */
  public static String recordFolder(Project project) {
    return "META-INF/cuda/" + project.id().replace(':', '/') + "/";
  }

  /** Each shared library also lies under its soname, which is known once it has been built. */
  private List<ArtifactEntry> entries() throws IOException {
    List<ArtifactEntry> all = new ArrayList<>(entries);
    for (Map.Entry<String, Path> library : Sonames.of(List.copyOf(shared.keySet())).entrySet()) {
      ArtifactEntry entry = requireNonNull(shared.get(library.getValue()));
      String name = "lib/" + library.getKey();
      if (!entry.name().equals(name)) {
        all.add(new ArtifactEntry(name, true, entry.content()));
      }
    }
    return all;
  }

  private void add(String name, Path file) {
    inputs.add(file);
    entries.add(
        new ArtifactEntry(
            name, false, () -> Files.newInputStream(project.directory().resolve(file))));
  }
}
