package io.fatbin.cuda.toolchain.toolkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.Platform;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.process.Machine;
import io.fatbin.cuda.process.ProcessRunner;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.support.Versions;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the CUDA toolkit: by cudaPath, toolchains.xml, CUDA_PATH or CUDA_HOME, the nvcc on PATH,
 * then in the usual folders.
 */
public final class ToolkitFinder {
  private static final int OLDEST_MAJOR = 12;

  private static final Pattern NVCC_HOME = Pattern.compile("(?m)^#\\$ _HERE_=(.*)$");

  private final Machine machine;
  private final ToolProbes probes;
  private final Platform platform;

  public ToolkitFinder(Machine machine, ToolProbes probes, Platform platform) {
    this.platform = platform;
    this.machine = machine;
    this.probes = probes;
  }

  /** The first toolkit of the wanted version. Empty only if a version is wanted. */
  public Optional<Toolkit> find(ToolchainRequest.Kit kit) throws IOException {
    Predicate<Toolkit> wanted = toolkit -> Versions.matches(toolkit.version(), kit.cudaVersion());
    if (kit.cudaPath() != null) {
      Toolkit toolkit = named(kit.cudaPath(), "cudaPath");
      if (!wanted.test(toolkit)) {
        throw new BuildException(
            "cudaPath names %s, but cudaVersion is %s.\nRemove one of them.",
            toolkit, kit.cudaVersion());
      }
      return Optional.of(toolkit);
    }
    Map<Path, String> named = new LinkedHashMap<>();
    kit.registered().forEach(folder -> named.put(folder, "the cudaPath in toolchains.xml"));
    for (String variable : List.of("CUDA_PATH", "CUDA_HOME")) {
      machine
          .variable(variable)
          .ifPresent(value -> named.putIfAbsent(Path.of(value.strip()).toAbsolutePath(), variable));
    }
    Map<Path, String> places = new LinkedHashMap<>(named);
    // Asking nvcc starts a process, which a setting makes needless.
    if (named.isEmpty() || !kit.cudaVersion().isEmpty()) {
      for (Path nvcc : machine.programs("nvcc")) {
        places.putIfAbsent(homeOf(nvcc), "the nvcc on PATH, " + nvcc);
      }
    }
    List<Path> usual = usualFolders();
    usual.forEach(folder -> places.putIfAbsent(folder, "a usual folder"));
    for (Map.Entry<Path, String> place : places.entrySet()) {
      Optional<Toolkit> toolkit =
          named.containsKey(place.getKey()) && kit.cudaVersion().isEmpty()
              ? Optional.of(named(place.getKey(), place.getValue()))
              : at(place.getKey(), place.getValue()).filter(wanted);
      if (toolkit.isPresent()) {
        return toolkit.map(ToolkitFinder::supported);
      }
    }
    if (!kit.cudaVersion().isEmpty()) {
      return Optional.empty();
    }
    throw new BuildException(
        "No CUDA toolkit was found. Looked at CUDA_PATH, CUDA_HOME, the nvcc on PATH, and in: %s.\n"
            + "Install CUDA 12 or 13, set cudaPath (-Dcuda.cudaPath=...) to its folder, or set"
            + " cudaVersion to have one installed.",
        Lists.join(usual));
  }

  private List<Path> usualFolders() {
    Path root = machine.root();
    List<Path> folders = new ArrayList<>(List.of(root.resolve("usr/local/cuda")));
    folders.addAll(Folders.newestFirst(root.resolve("usr/local"), "cuda-\\d.*"));
    machine.variable("CONDA_PREFIX").ifPresent(prefix -> folders.add(Path.of(prefix)));
    for (String folder : List.of("opt/cuda", "usr/lib/cuda", "opt/nvidia/hpc_sdk")) {
      folders.add(root.resolve(folder));
    }
    return folders;
  }

  /** An nvcc may be a script that starts the real one, so it is asked where it lives. */
  private Path homeOf(Path nvcc) {
    ProcessRunner.Exit exit =
        probes.ask(
            Tool.of(nvcc),
            List.of("--dryrun", "-E", "-x", "cu", "/dev/null"),
            answer ->
                answer.succeeded()
                    ? Optional.of(List.of(binOf(nvcc, answer).resolve("nvcc")))
                    : Optional.empty());
    return binOf(nvcc, exit).resolve("..").normalize();
  }

  private static Path binOf(Path nvcc, ProcessRunner.Exit dryRun) {
    Matcher here = NVCC_HOME.matcher(dryRun.text());
    return Folders.real(here.find() ? Path.of(here.group(1), "nvcc") : nvcc).resolveSibling("");
  }

  public Toolkit named(Path folder, String setting) throws IOException {
    Optional<Toolkit> toolkit = at(folder, setting);
    if (toolkit.isPresent()) {
      return supported(toolkit.get());
    }
    String settings = setting.equals("cudaPath") ? setting : "cudaPath or " + setting;
    String remedy = "\nSet " + settings + " to the toolkit's top folder, such as /usr/local/cuda.";
    if (!Files.isDirectory(folder)) {
      throw new BuildException(setting + " is " + folder + ", which is not a folder." + remedy);
    }
    Set<Path> headers = new LinkedHashSet<>();
    Set<Path> libdevice = new LinkedHashSet<>();
    for (ToolkitLayout layout : ToolkitLayout.around(Folders.real(folder), platform)) {
      if (!layout.name().equals("pip") || Files.exists(layout.bin().getFirst())) {
        headers.addAll(layout.include());
        libdevice.addAll(layout.libdevice());
      }
    }
    boolean hasHeaders =
        Folders.find(List.copyOf(headers), "cuda_runtime.h").isPresent()
            && Folders.find(List.copyOf(headers), "cuda.h").isPresent();
    String sought =
        hasHeaders
            ? "libdevice.10.bc in: " + Lists.join(libdevice)
            : "cuda.h and cuda_runtime.h in: " + Lists.join(headers);
    throw new BuildException(
        "%s is %s, which holds no CUDA toolkit.\nLooked for %s.%s",
        setting, folder, sought, remedy);
  }

  private Optional<Toolkit> at(Path folder, String origin) throws IOException {
    if (!Files.isDirectory(folder)) {
      return Optional.empty();
    }
    for (ToolkitLayout layout : ToolkitLayout.around(Folders.real(folder), platform)) {
      Optional<Path> header = Folders.find(layout.include(), "cuda.h");
      Optional<Path> libdevice = Folders.find(layout.libdevice(), "libdevice.10.bc");
      if (header.isPresent()
          && libdevice.isPresent()
          && Folders.find(layout.include(), "cuda_runtime.h").isPresent()) {
        // Not every toolkit has a version file, but each has this macro: 12090 is 12.9.
        int version = macro(header.get(), "CUDA_VERSION");
        // From CUDA 13, Thrust, CUB and libcu++ are in a folder of their own, which nvcc searches.
        List<Path> include = new ArrayList<>(layout.include());
        include.add(header.get().resolveSibling("cccl"));
        ToolkitLayout found =
            new ToolkitLayout(
                layout.name(),
                layout.home(),
                Folders.existing(layout.bin()),
                Folders.existing(include),
                Folders.existing(layout.lib()),
                layout.libdevice());
        int major = version / 1000;
        int minor = version % 1000 / 10;
        return Optional.of(
            new Toolkit(Vendor.NVIDIA, found, origin, major, minor, header.get(), libdevice.get()));
      }
    }
    return Optional.empty();
  }

  private static Toolkit supported(Toolkit toolkit) {
    if (toolkit.major() < OLDEST_MAJOR) {
      throw new BuildException(
          toolkit + ", from " + toolkit.origin() + ", is too old. Set cudaPath to CUDA 12 or 13.");
    }
    return toolkit;
  }

  /** The number that a header defines. */
  static int macro(Path header, String name) throws IOException {
    String start = "#define " + name + " ";
    try (BufferedReader lines = Files.newBufferedReader(header, ISO_8859_1)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith(start) && line.substring(start.length()).strip().matches("\\d{1,5}")) {
          return Integer.parseInt(line.substring(start.length()).strip());
        }
      }
    }
    throw new BuildException(header + " defines no " + name + ". Use a complete toolkit.");
  }
}
