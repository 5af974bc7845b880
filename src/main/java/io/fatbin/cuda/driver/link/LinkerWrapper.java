package io.fatbin.cuda.driver.link;

import io.fatbin.cuda.driver.flags.Flag;
import io.fatbin.cuda.driver.flags.HostLto;
import io.fatbin.cuda.driver.link.device.DeviceCode;
import io.fatbin.cuda.driver.link.device.DeviceCodeScan;
import io.fatbin.cuda.driver.link.device.DeviceLink;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.driver.link.inputs.LibraryResolver;
import io.fatbin.cuda.driver.link.inputs.LibrarySearch;
import io.fatbin.cuda.driver.link.inputs.LinkLineParser;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.driver.link.inputs.OpenMpRuntime;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.DynamicJob;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.engine.graph.Job;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Plans a link, as clang-linker-wrapper does: it looks for relocatable device code in the inputs,
 * links that first, and adds the result to an otherwise plain host link.
 */
public final class LinkerWrapper {
  private final LinkPlan plan;
  private final Toolchain toolchain;
  private final List<String> userFlags;

  private LinkerWrapper(LinkPlan plan) {
    this.plan = plan;
    this.toolchain = plan.toolchain();
    this.userFlags = plan.request().linking().flags();
  }

  /** The job that makes the plan's output. */
  public static Job job(LinkPlan plan) {
    LinkerWrapper wrapper = new LinkerWrapper(plan);
    if (wrapper.isArchive() && !plan.request().linking().deviceLink()) {
      return Archiver.archive(plan, plan.objects(), plan.checks());
    }
    List<Path> inputs = Lists.concat(plan.objects(), plan.checks(), wrapper.siblingFiles());
    return new DynamicJob(
        plan.label("link", ""), inputs, Stripper.outputs(plan), wrapper::expand, wrapper::forecast);
  }

  /** Whether a binary's device link took in code without PTX, so that no later GPU can run it. */
  public static boolean lacksPtx(Request.Linking linking, Path binary) throws IOException {
    return (linking.type() != OutputType.STATIC || linking.deviceLink())
        && DeviceCode.objectsIn(binary).stream()
            .anyMatch(object -> !object.sections(".cuda.lacks_ptx").isEmpty());
  }

  /** Refuses, before anything is compiled, what a link cannot do. */
  public static void check(Request request, Toolchain toolchain, boolean relocatable) {
    if (relocatable) {
      DeviceLink.requireCubins(toolchain.targets());
    }
    if (toolchain.platform().isApple()
        && (relocatable
            || request.linking().type() == OutputType.SHARED
            || request.linking().strips())) {
      throw new BuildException(
          "For %s there are only executables and static libraries, without rdc or strip.",
          toolchain.host().triple());
    }
  }

  /** What the host link depends on, apart from the request and its input files. */
  public static String identity(Toolchain toolchain, Request request) {
    List<String> linker = dryRun(toolchain, request.linking().flags());
    return new Digest()
        .add(toolchain.host().driver().identity())
        .addAll(linker)
        .add(
            Fingerprint.ofInstalled(List.of(Path.of(linker.getFirst()), toolchain.host().linker())))
        .add(request.linking().strips() ? toolchain.binutil("objcopy").identity() : "")
        .finish();
  }

  private static List<String> dryRun(Toolchain toolchain, List<String> userFlags) {
    List<String> flags = new ArrayList<>(toolchain.host().flags());
    // Clang refuses a file that is missing, and one that the module builds may not be there yet.
    userFlags.stream().filter(flag -> !LibrarySearch.isFile(flag)).forEach(flags::add);
    flags.add("/dev/null");
    return toolchain.dryRun(flags, "linkerArgs").command();
  }

  private boolean isArchive() {
    return plan.request().linking().type() == OutputType.STATIC;
  }

  private List<Path> siblingFiles() {
    return LibraryResolver.ofBuild(plan).stream().map(BuiltLibrary::file).toList();
  }

  private void expand(Graph graph, DynamicJob.Observer files) throws IOException {
    LibraryResolver libraries = libraries(files::exists);
    List<DeviceCode> code = List.of();
    List<String> aliases = isArchive() ? List.of() : ExternalKernels.linkerFlags(plan);
    if (plan.request().pipeline().complete()) {
      List<String> arguments = Lists.concat(userFlags, aliases, libraries.arguments());
      code =
          DeviceCodeScan.of(
              plan, new LinkLineParser(arguments, searched(libraries), files::exists));
    }
    jobs(libraries, code, aliases).forEach(graph::add);
    graph.sweep(file -> file.startsWith(plan.folder()));
  }

  private List<Job> forecast() {
    LibraryResolver libraries =
        libraries(file -> Files.isRegularFile(plan.directory().resolve(file)));
    return jobs(libraries, DeviceCodeScan.ofOwnObjects(plan), List.of());
  }

  private LibraryResolver libraries(Predicate<Path> exists) {
    return new LibraryResolver(plan, linkerFolders().stream().map(Folders::real).toList(), exists);
  }

  private List<Path> linkerFolders() {
    return folders(toolchain, plan.request());
  }

  /** The folders that the compiler and linkerArgs give the linker. */
  public static List<Path> folders(Toolchain toolchain, Request request) {
    List<String> linker = dryRun(toolchain, request.linking().flags());
    return Flag.values(linker, Flag.Kind.LIBRARY_FOLDER).stream().map(Path::of).toList();
  }

  private List<Path> searched(LibraryResolver libraries) {
    Set<Path> folders = new LinkedHashSet<>(libraries.folders());
    folders.addAll(linkerFolders());
    // GNU ld looks here without being told.
    folders.add(Path.of("/usr/local/lib"));
    return List.copyOf(folders);
  }

  private List<Job> jobs(LibraryResolver libraries, List<DeviceCode> code, List<String> aliases) {
    List<DeviceLink> links = code.stream().map(each -> DeviceLink.of(plan, each)).toList();
    if (isArchive()) {
      return code.isEmpty()
          ? List.of(Archiver.archive(plan, plan.objects(), plan.checks()))
          : Archiver.deviceLinked(plan, links);
    }
    List<Job> jobs = new ArrayList<>();
    List<Path> inputs = new ArrayList<>(plan.objects());
    List<String> line = new ArrayList<>(plan.objects().stream().map(Path::toString).toList());
    List<String> last = new ArrayList<>(libraries.arguments());
    for (DeviceLink link : links) {
      jobs.addAll(link.jobs);
      inputs.add(link.object());
      inputs.addAll(link.checks);
      line.add(link.object().toString());
      last.addAll(link.libraries);
    }
    last.addAll(libraries.runtime());
    inputs.addAll(siblingFiles());
    jobs.addAll(libraries.copies());
    libraries.copies().forEach(copy -> inputs.addAll(copy.outputs()));
    libraries.folders().forEach(folder -> line.add("-L" + folder));
    line.addAll(toolchain.host().linkFlags());
    line.addAll(Lists.concat(outputFlags(libraries), aliases, userFlags, last));
    jobs.add(hostLink(line, inputs, searched(libraries)));
    if (plan.request().linking().strips()) {
      jobs.add(Stripper.job(plan));
    }
    return jobs;
  }

  /** Paths go through {@code -Xlinker}, because {@code -Wl} would split them at commas. */
  private List<String> outputFlags(LibraryResolver libraries) {
    List<String> flags = new ArrayList<>();
    if (plan.shared()) {
      // Each library has its own copy of the runtime, which knows only that library's kernel stubs:
      // so it exports nothing of the runtime, and binds to its own stubs.
      String version = plan.request().linking().soVersion();
      Collections.addAll(
          flags,
          "-shared",
          "-Xlinker",
          "-soname=" + plan.subject() + (version.isEmpty() ? "" : "." + version));
      Collections.addAll(flags, "-Wl,--no-undefined", "-Wl,-Bsymbolic-functions");
      flags.add("-Wl,--exclude-libs,libcudart_static.a:libcudadevrt.a:libculibos.a");
    }
    if (plan.request().linking().strips()) {
      flags.add("-Wl,--build-id=sha1");
    }
    flags.addAll(HostLto.linkerFlags(plan.request()));
    flags.addAll(OpenMpRuntime.linkerFlags(plan, libraries.arguments()));
    for (String folder : libraries.runPath()) {
      flags.addAll(
          toolchain.platform().isApple()
              ? List.of("-Xlinker", "-rpath", "-Xlinker", folder.replace("$ORIGIN", "@loader_path"))
              : List.of("-Xlinker", "-rpath=" + folder));
    }
    return flags;
  }

  private Command hostLink(List<String> line, List<Path> inputs, List<Path> searched) {
    Path list = plan.folder().resolve("link.rsp");
    Path linked = Stripper.linked(plan);
    List<String> arguments = new ArrayList<>(toolchain.host().flags());
    String trace = toolchain.platform().isApple() ? "-Wl,-t" : LinkerTraceParser.TRACE_FLAG;
    Collections.addAll(arguments, "@" + list, trace, "-o", linked.toString());
    Tool driver = toolchain.host().driver();
    Tool linker =
        new Tool(driver.executable(), identity(toolchain, plan.request()), driver.environment());
    return new Command(plan.label("link", ""), linker, arguments, inputs, List.of(linked))
        .withText(list, ResponseFiles.of(line))
        .withDependencies(
            new LinkerTraceParser(plan.directory(), searched, Set.copyOf(inputs), userFlags));
  }
}
