package io.fatbin.cuda.toolchain.clang;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.toolchain.compiler.DryRun;
import io.fatbin.cuda.toolchain.compiler.HostToolchain;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An installed clang.
 *
 * @param bin the folder in which it really lies
 */
public record Clang(Tool tool, String version, int major, Path bin) {

  private static final Pattern VERSION = Pattern.compile("clang version ((\\d{1,3})[.\\d]*)");

  /** Asks a program what it is; empty if it is no working clang. */
  static Optional<Clang> probe(Path executable, Machine machine, ToolProbes probes) {
    Map<String, String> environment = machine.compilerVariables();
    String file = Fingerprint.ofInstalled(List.of(executable));
    ProcessRunner.Exit exit =
        probes.ask(
            new Tool(executable, file, environment),
            List.of(HostToolchain.CXX_MODE, "--version"),
            answer -> {
              List<Path> dependsOn = parts(answer.text());
              // A new configuration file shows in the time of the folder.
              dependsOn.addAll(DryRun.field(answer.text(), "InstalledDir"));
              return answer.succeeded() ? Optional.of(dependsOn) : Optional.empty();
            });
    Matcher version = VERSION.matcher(exit.text());
    if (!exit.succeeded() || !version.find()) {
      return Optional.empty();
    }
    String identity = file + exit.text() + Fingerprint.ofInstalled(parts(exit.text()));
    Tool tool = new Tool(executable, identity, environment);
    List<Path> installed = DryRun.field(exit.text(), "InstalledDir");
    Path bin = installed.isEmpty() ? executable.resolveSibling("") : installed.getFirst();
    return Optional.of(new Clang(tool, version.group(1), Integer.parseInt(version.group(2)), bin));
  }

  /** The folder of the headers that come with it. */
  Path headers(ToolProbes probes) {
    return Path.of(probes.ask(tool, List.of("-print-resource-dir")).out().strip(), "include");
  }

  /** LLVM's linker, which links code for AMD GPUs. */
  public Optional<Path> lld() {
    return Folders.find(List.of(bin), "ld.lld");
  }

  /** The folder with OpenMP's host libraries, if offloading is among them. */
  public Optional<Path> openMpRuntime() {
    return Folders.find(libraryFolders(), "libomptarget.so")
        .map(library -> library.resolveSibling(""));
  }

  /** The bitcode of OpenMP's runtime for an NVIDIA GPU. From clang 20, all archs share one. */
  public Optional<Path> openMpDeviceRuntime(GpuArch arch) {
    return Folders.find(libraryFolders(), "libomptarget-nvptx-" + arch + ".bc")
        .or(() -> Folders.find(libraryFolders(), "libomptarget-nvptx.bc"));
  }

  private List<Path> libraryFolders() {
    Path lib = bin.resolveSibling("lib");
    return List.of(
        lib,
        lib.resolve(Machine.processor() + "-unknown-linux-gnu"),
        lib.resolve(Offload.OPENMP.triple()));
  }

  /** The files that are the compiler, behind any link or script that starts it. */
  private static List<Path> parts(String versionText) {
    List<Path> parts = DryRun.field(versionText, "Configuration file");
    Matcher version = VERSION.matcher(versionText);
    if (version.find()) {
      String series = version.group(1).replaceFirst("^(\\d+\\.\\d+).*", "$1");
      for (Path bin : DryRun.field(versionText, "InstalledDir")) {
        parts.add(bin.resolve("clang"));
        parts.add(bin.resolveSibling("lib/libclang-cpp.so." + series));
        parts.add(bin.resolveSibling("lib/libLLVM.so." + series));
      }
    }
    return parts;
  }

  @Override
  public String toString() {
    return "clang " + version + " (" + tool.executable() + ")";
  }
}
