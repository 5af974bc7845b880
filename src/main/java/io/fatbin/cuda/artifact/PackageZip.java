package io.fatbin.cuda.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.binary.RunPath;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.engine.Step;
import io.fatbin.cuda.model.BuildRecord;
import io.fatbin.cuda.model.OutputType;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.toolchain.Machine;
import io.fatbin.cuda.toolchain.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.codehaus.plexus.util.DirectoryScanner;

/**
 * The module's Maven artifact: {@code bin/}, {@code lib/}, {@code include/} and the build record.
 */
public final class PackageZip {

  private final Project project;
  private final List<Output> outputs;
  private final Path zip;
  private final List<String> headers;

  public PackageZip(Project project, List<Output> outputs, Path zip) {
    this.project = project;
    this.outputs = outputs;
    this.zip = zip;
    this.headers = headers(project.directory().resolve(Project.PUBLIC_HEADERS));
  }

  /** Equal only for zips whose jobs are equal, given equal outputs. */
  public String fingerprint() {
    return zip + "\n" + String.join("\n", headers);
  }

  public Step job() throws IOException {
    List<Path> inputs = new ArrayList<>();
    List<BuildRecord.Binary> binaries = new ArrayList<>();
    StringBuilder flags = new StringBuilder();
    for (Output output : outputs) {
      Request request = output.request();
      Toolchain toolchain = output.toolchain();
      inputs.add(output.binary(project));
      List<String> libraries =
          request.linking().libraries().stream()
              .map(name -> name.substring(name.lastIndexOf('/') + 1))
              .toList();
      binaries.add(
          new BuildRecord.Binary(
              request.linking().type().path(request.name()),
              toolchain.targets(),
              toolchain.toolkit().version(),
              "clang " + toolchain.clang().version(),
              request.linking().runtime(),
              request.pipeline().rdc(),
              libraries));
      flags.append(request.linking().flags());
    }
    headers.forEach(header -> inputs.add(Project.PUBLIC_HEADERS.resolve(header)));
    String record = new BuildRecord("linux-" + Machine.processor(), binaries).text();
    return new Step(
        new Label("pack", String.valueOf(zip.getFileName()), ""),
        record + flags,
        inputs,
        List.of(zip),
        files -> {
          write(files.get(0), record);
          return "";
        });
  }

  private void write(Path file, String record) throws IOException {
    try (UnixZip out = new UnixZip(file)) {
      out.add(BuildRecord.PATH, record.getBytes(UTF_8), false);
      for (Output output : outputs) {
        Request.Linking linking = output.request().linking();
        String name = linking.type().path(output.request().name()).toString();
        byte[] binary = Files.readAllBytes(project.directory().resolve(output.binary(project)));
        if (linking.type() != OutputType.STATIC) {
          RunPath.retain(name, binary, folder -> portable(folder, linking.flags()));
        }
        out.add(name, binary, linking.type() != OutputType.STATIC);
      }
      for (String header : headers) {
        out.add(
            "include/" + header,
            Files.readAllBytes(project.directory().resolve(Project.PUBLIC_HEADERS).resolve(header)),
            false);
      }
    }
  }

  /** A published binary looks inside its own artifact, and where linkerArgs tell it to. */
  private static boolean portable(String folder, List<String> linkerArgs) {
    return folder.equals("$ORIGIN")
        || folder.equals("$ORIGIN/../lib")
        || linkerArgs.stream().anyMatch(flag -> List.of(flag.split("[,=:]")).contains(folder));
  }

  private static List<String> headers(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    DirectoryScanner scanner = new DirectoryScanner();
    scanner.setBasedir(folder.toFile());
    scanner.addDefaultExcludes();
    scanner.scan();
    return Stream.of(scanner.getIncludedFiles()).sorted().toList();
  }
}
