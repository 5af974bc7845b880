package io.fatbin.cuda.toolchain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.engine.Probes;
import io.fatbin.cuda.engine.Runner;
import io.fatbin.cuda.engine.Tool;
import io.fatbin.cuda.model.BuildException;
import io.fatbin.cuda.model.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the toolkit: cudaPath, CUDA_PATH or CUDA_HOME, the nvcc on PATH, then the usual folders.
 */
final class ToolkitFinder {
  private static final int OLDEST_MAJOR = 12;
  private static final String VERSION_LINE = "#define CUDA_VERSION ";
  private static final Pattern NVCC_HOME = Pattern.compile("(?m)^#\\$ _HERE_=(.*)$");

  private final Machine machine;
  private final Probes probes;

  ToolkitFinder(Machine machine, Probes probes) {
    this.machine = machine;
    this.probes = probes;
  }

  Toolkit find(@Nullable Path cudaPath) throws IOException {
    if (cudaPath != null) {
      return named(cudaPath, "cudaPath");
    }
    for (String variable : List.of("CUDA_PATH", "CUDA_HOME")) {
      Optional<String> value = machine.variable(variable);
      if (value.isPresent()) {
        return named(Path.of(value.get().strip()).toAbsolutePath(), variable);
      }
    }
    for (Path nvcc : machine.programs("nvcc")) {
      Optional<Toolkit> toolkit = at(homeOf(nvcc), "the nvcc on PATH, " + nvcc);
      if (toolkit.isPresent()) {
        return toolkit.get();
      }
    }
    List<Path> usual = usualFolders();
    for (Path folder : usual) {
      Optional<Toolkit> toolkit = at(folder, "a usual folder");
      if (toolkit.isPresent()) {
        return toolkit.get();
      }
    }
    throw new BuildException(
        "No CUDA toolkit was found. Looked at CUDA_PATH, CUDA_HOME, the nvcc on PATH, and in: "
            + Words.join(usual)
            + ".\nInstall CUDA 12 or 13, or set cudaPath (-Dcuda.cudaPath=...) to its folder.");
  }

  private List<Path> usualFolders() {
    Path root = machine.root();
    List<Path> folders = new ArrayList<>(List.of(root.resolve("usr/local/cuda")));
    folders.addAll(Folders.newestFirst(root.resolve("usr/local"), "cuda-\\d.*"));
    machine.variable("CONDA_PREFIX").ifPresent(prefix -> folders.add(Path.of(prefix)));
    folders.addAll(
        List.of(
            root.resolve("opt/cuda"),
            root.resolve("usr/lib/cuda"),
            root.resolve("opt/nvidia/hpc_sdk")));
    return folders;
  }

  /** An nvcc may be a script that starts the real one, so it is asked where it lives. */
  private Path homeOf(Path nvcc) {
    Runner.Exit exit =
        probes.ask(
            Tool.of(nvcc),
            List.of("--dryrun", "-E", "-x", "cu", "/dev/null"),
            answer ->
                answer.succeeded()
                    ? Optional.of(List.of(binOf(nvcc, answer).resolve("nvcc")))
                    : Optional.empty());
    return binOf(nvcc, exit).resolve("..").normalize();
  }

  private static Path binOf(Path nvcc, Runner.Exit dryRun) {
    Matcher here = NVCC_HOME.matcher(dryRun.text());
    return Folders.real(here.find() ? Path.of(here.group(1), "nvcc") : nvcc).resolveSibling("");
  }

  private Toolkit named(Path folder, String setting) throws IOException {
    Optional<Toolkit> toolkit = at(folder, setting);
    if (toolkit.isPresent()) {
      return toolkit.get();
    }
    String remedy =
        "\nSet "
            + (setting.equals("cudaPath") ? "" : "cudaPath or ")
            + setting
            + " to the toolkit's top folder, such as /usr/local/cuda.";
    if (!Files.isDirectory(folder)) {
      throw new BuildException(setting + " is " + folder + ", which is not a folder." + remedy);
    }
    Set<Path> headers = new LinkedHashSet<>();
    Set<Path> libdevice = new LinkedHashSet<>();
    for (Layout layout : Layout.around(Folders.real(folder))) {
      if (!layout.name().equals("pip") || Files.exists(layout.bin().get(0))) {
        headers.addAll(layout.include());
        libdevice.addAll(layout.libdevice());
      }
    }
    boolean hasHeaders =
        Folders.find(List.copyOf(headers), "cuda_runtime.h").isPresent()
            && Folders.find(List.copyOf(headers), "cuda.h").isPresent();
    throw new BuildException(
        setting
            + " is "
            + folder
            + ", which holds no CUDA toolkit.\nLooked for "
            + (hasHeaders
                ? "libdevice.10.bc in: " + Words.join(libdevice)
                : "cuda.h and cuda_runtime.h in: " + Words.join(headers))
            + "."
            + remedy);
  }

  private static Optional<Toolkit> at(Path folder, String origin) throws IOException {
    if (!Files.isDirectory(folder)) {
      return Optional.empty();
    }
    for (Layout layout : Layout.around(Folders.real(folder))) {
      Optional<Path> header = Folders.find(layout.include(), "cuda.h");
      Optional<Path> libdevice = Folders.find(layout.libdevice(), "libdevice.10.bc");
      if (header.isPresent()
          && libdevice.isPresent()
          && Folders.find(layout.include(), "cuda_runtime.h").isPresent()) {
        int version = version(header.get());
        // From CUDA 13, Thrust, CUB and libcu++ are in a folder of their own, which nvcc searches.
        List<Path> include = new ArrayList<>(layout.include());
        include.add(header.get().resolveSibling("cccl"));
        Toolkit toolkit =
            new Toolkit(
                layout.home(),
                layout.name(),
                origin,
                version / 1000,
                version % 1000 / 10,
                Folders.existing(layout.bin()),
                Folders.existing(include),
                Folders.existing(layout.lib()),
                header.get(),
                libdevice.get());
        if (toolkit.major() < OLDEST_MAJOR) {
          throw new BuildException(
              toolkit + ", from " + origin + ", is too old. Set cudaPath to CUDA 12 or 13.");
        }
        return Optional.of(toolkit);
      }
    }
    return Optional.empty();
  }

  /** Not every toolkit has a version file, but each has this macro: 12090 is 12.9. */
  private static int version(Path header) throws IOException {
    try (BufferedReader lines = Files.newBufferedReader(header, ISO_8859_1)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith(VERSION_LINE)
            && line.substring(VERSION_LINE.length()).strip().matches("\\d{4,5}")) {
          return Integer.parseInt(line.substring(VERSION_LINE.length()).strip());
        }
      }
    }
    throw new BuildException(
        header + " defines no CUDA_VERSION. Set cudaPath to a complete toolkit.");
  }
}
